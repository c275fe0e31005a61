"""The forms that make a card, and say where it goes and who plays it."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict
from msgspec.structs import replace

from campaigns.models import Campaign, Member
from campaigns.not_found import NotFound
from campaigns.web.inputs import LongTextField
from campaigns.web.questions import Questions
from characters.access import parties_for
from characters.card_fields import amended_card, card_fields
from characters.cards.services import Newcomer
from characters.forms import player_options
from characters.models import Character
from rules.engine.fields import Field, Option, Pick, Toggle, Values
from rules.interface.cards import Guide

SKIP = Option("skip", "Leave it out")  # a further home for a pasted card


class PasteForm(forms.Form):
    text = LongTextField(
        label="Cards, as the rulebook prints them",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false", "class": "notation"}),
    )
    file = forms.FileField(label="Or a text file", required=False)


def _home_options(member: Member) -> tuple[Option, ...]:
    """Return where a new card can go. The first is the default, and a referee's is one that players do not see."""
    parties = [
        Option(str(party.pk), f"A character in {party}{'' if party.open_to_players else ', unseen by players'}")
        for party in parties_for(member)
    ]
    if member.is_referee:
        return (Option("none", "A character in no party"), Option("type", "A reusable type"), *parties)
    return (*parties, Option("none", "A character in no party"))


def placing_fields(member: Member, wanted: str | None, *extra: Option, player: str | None = None) -> Iterator[Field]:
    """Yield the fields for a new card's home (a party, none, or the types) and, for a referee, its player.

    `wanted` and `player` are the defaults, if they are among the choices.
    """
    homes = _home_options(member)
    default = wanted if wanted in {option.value for option in homes} else homes[0].value
    yield Pick("home", "Add as", default, options=(*homes, *extra))
    if member.is_referee:
        players = player_options(member)
        chosen = player if player in {option.value for option in players} else ""
        yield Pick("controller", "Played by", chosen, required=False, options=players)


def read_newcomer(values: Values, suffix: str, name: str, card: Any, kit: dict[str, int], coins: int = 0) -> Newcomer:
    """Return a newcomer with this card, placed as the `placing_fields` whose names end in `suffix` were answered."""
    home, controller = values[f"home{suffix}"], values.get(f"controller{suffix}")
    party_id = None if home in ("none", "type") else UUID(home)
    controller_id = UUID(controller) if controller else None
    return Newcomer(name, card, kit, home == "type", party_id, controller_id, coins=coins)


def guide_of(campaign: Campaign) -> Guide:
    """Return the rule set's guide to a new character, or raise `NotFound` if it has none."""
    if campaign.ruleset.cards.guide is None:
        raise NotFound
    return campaign.ruleset.cards.guide


def guide_form(member: Member, data: QueryDict | None, *, home: str | None) -> Questions:
    """Return the form that asks for a name, the guide's choices, and where the character goes."""
    campaign = member.campaign

    def ask(values: Values) -> Iterator[Field]:
        questions = guide_of(campaign).questions(campaign.rules)
        name = card_fields(campaign, "", campaign.ruleset.stored.card())[0]
        yield replace(name, section=questions[0].section)
        yield from questions
        for field in placing_fields(member, home):
            yield replace(field, section="In the campaign")

    return Questions(ask, data)


def new_card_form(
    member: Member, name: str, start: Any, data: QueryDict | None, *, home: str | None, player: str | None
) -> Questions:
    """Return the editor for a new card, filled in from the card `start`."""

    def ask(values: Values) -> Iterator[Field]:
        yield from placing_fields(member, home, player=player)
        yield from card_fields(member.campaign, name, start)

    return Questions(ask, data)


def copy_form(member: Member, original: Character, card: Any, data: QueryDict | None) -> Questions:
    """Return the editor for a copy, filled in from the original's `card`."""

    def ask(values: Values) -> Iterator[Field]:
        yield from placing_fields(member, None if original.role == Character.Role.CHARACTER else "type")
        label = "Give it a starting kit" if member.is_referee else "Ask for a starting kit"
        about = "The arms that the card names. Nothing is copied from the original's kit or purse."
        yield Toggle("outfit", label, False, about)
        yield from card_fields(member.campaign, original.name, card)

    return Questions(ask, data, follow=False)


def pasted_cards_form(member: Member, how_many: int, data: QueryDict, *, home: str | None) -> Questions:
    """Return the form that places each pasted card. Its fields' names end in the card's index, as in "home-0"."""

    def ask(values: Values) -> Iterator[Field]:
        placing = list(placing_fields(member, home, SKIP))
        for index in range(how_many):
            yield from (replace(field, name=f"{field.name}-{index}") for field in placing)

    return Questions(ask, data)


def readable_values(form: Questions) -> dict[str, Any]:
    """Return those of a form's values that make sense, even if it is not valid as a whole."""
    return {name: value for name, value in form.values.items() if name not in form.unreadable}


def typed_card(campaign: Campaign, start: Any, form: Questions) -> Any:
    """Return the card `start` with what has been typed into the editor so far, or refuse it."""
    return amended_card(campaign, start, readable_values(form))


def guided_card(campaign: Campaign, form: Questions) -> Any:
    """Return the card that follows from the choices on a `guide_form` so far, or refuse them."""
    defaults = {name: spec.default for name, spec in form.specs.items()}
    return guide_of(campaign).card(defaults | readable_values(form), campaign.rules)


def newcomer_with_starting_kit(campaign: Campaign, form: Questions, card: Any) -> Newcomer:
    """Return the newcomer that a valid editor or guide describes, with the arms that its card names."""
    kit = campaign.ruleset.kit.starting(card, campaign.rules)
    return read_newcomer(form.cleaned_data, "", form.cleaned_data["name"], card, kit)
