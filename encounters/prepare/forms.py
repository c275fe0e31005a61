"""The forms for an encounter, its sides and its figures."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import QueryDict

from campaigns.models import Member
from campaigns.web.inputs import NumberField
from campaigns.web.questions import Questions
from characters.access import characters_for, parties_for
from characters.forms import MAX_NOTES_LENGTH
from characters.models import Character
from encounters.models import Encounter, Figure, Side
from encounters.state.arrangement import MAX_FIGURES
from encounters.state.table import Table
from rules.engine.fields import Field, Option, Pick, Picks, Text, Toggle, Values
from rules.text.sorting import alphabetical

Choices = list[tuple[str, Any]]


class NewEncounterForm(forms.Form):
    name = forms.CharField(label="Encounter's name", max_length=80)

    def __init__(self, member: Member, data: QueryDict | None = None) -> None:
        super().__init__(data)
        parties = [(str(party.pk), party.name) for party in parties_for(member)]
        choices = [*parties, ("", "No party")]
        first = choices[0][0]
        self.fields["party"] = forms.ChoiceField(label="Party", choices=choices, initial=first, required=False)


class AddFiguresForm(forms.Form):
    who = forms.ChoiceField(label="Who", error_messages={"required": "Choose a type, a character or a party."})
    count = NumberField(label="How many", low=1, high=MAX_FIGURES, initial=1)
    hidden = forms.BooleanField(label="Hidden", required=False)
    revealed = forms.BooleanField(label="Cards face up", required=False)

    def __init__(self, choices: Choices, side: Side, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id=f"add-{side.pk}-%s", use_required_attribute=False)
        self.fields["who"].choices = choices  # type: ignore[attr-defined]


def who_choices(member: Member, *, keep: str = "") -> Choices:
    """Return the types, parties, characters and ready-made cards that can be added to a side.

    A ready-made card gives way to the campaign's own copy, but `keep` is one that an older page still offers.
    """
    cards = sorted(characters_for(member).filter(archived=False).exclude(role=Character.Role.EXTRA), key=alphabetical)
    types = {each.name for each in cards if each.role == Character.Role.TYPE}
    groups: dict[str, list[tuple[str, str]]] = {"Your types": [], "Parties": [], "People": [], "Characters": []}
    for card in cards:
        if card.role == Character.Role.TYPE:
            group = "Your types"
        elif card.is_public:
            group = "Characters"
        else:
            group = "People"
        groups[group].append((f"character:{card.pk}", card.name))
    groups["Parties"] = [(f"party:{party.pk}", party.name) for party in sorted(parties_for(member), key=alphabetical)]
    for ready in member.campaign.ruleset.cards.ready_made():
        if ready.name not in types or keep == f"ready:{ready.name}":
            groups.setdefault(f"Ready-made: {ready.shelf.lower()}", []).append((f"ready:{ready.name}", ready.name))
    return [("", "Choose…"), *((label, choices) for label, choices in groups.items() if choices)]


def details_form(encounter: Encounter, data: QueryDict | None = None) -> Questions:
    fields = [
        Text("name", "Name", encounter.name, limit=80),
        Text(
            "notes", "Notes that players never see", encounter.notes, required=False, limit=MAX_NOTES_LENGTH, long=True
        ),
        Toggle("open_table", "Open table: every figure in view has its card face up", encounter.open_table),
    ]
    return Questions(lambda values: fields, data)


def side_form(table: Table, side: Side | None, data: QueryDict | None = None) -> Questions:
    """Return the form for a side's name, leader and allies. With no side, it is for a new one."""

    def ask(values: Values) -> Iterator[Field]:
        yield Text("name", "Side's name", side.name if side else "", limit=60)
        what_a_leader_does = table.ruleset.words.leader
        if side and what_a_leader_does:
            own = tuple(
                Option(figure_id, table.shown_name(row))
                for figure_id, row in table.figures.items()
                if row.side_id == side.pk
            )
            leader = table.scene.sides[str(side.pk)].leader or ""
            yield Pick("leader", "Leader", leader, what_a_leader_does, required=False, options=own)
        others = tuple(Option(side_id, other.name) for side_id, other in table.sides.items() if other != side)
        allies = table.scene.sides[str(side.pk)].allies if side else ()
        yield Picks("allies", "Allied with", allies, required=False, options=others)
        what_it_means = "Bystanders, who are nobody's foes. Untick it when they join the fight."
        yield Toggle("neutral", "Neutral", bool(side and side.neutral), what_it_means)

    return Questions(ask, data)


def figure_form(table: Table, row: Figure, data: QueryDict | None = None) -> Questions:
    """Return the form for a figure's side and, if it is an extra, its name."""

    def ask(values: Values) -> Iterator[Field]:
        if row.character.role == Character.Role.EXTRA:
            yield Text("name", "Name", table.name(row), limit=60)
        sides = tuple(Option(side_id, side.name) for side_id, side in table.sides.items())
        yield Pick("side", "Side", str(row.side_id), options=sides)

    return Questions(ask, data)
