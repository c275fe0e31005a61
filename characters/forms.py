"""The forms on a character's page, but for those of the kit and purse."""

from collections.abc import Iterator

from django import forms
from django.http import QueryDict

from campaigns.access import current_members
from campaigns.models import Member
from campaigns.pictures.forms import PictureField
from campaigns.web.questions import Questions
from characters.access import parties_for
from characters.models import Character
from characters.standing_orders import companions, standing_orders
from rules.engine.fields import Field, Option, Pick, Text, Values, options
from rules.tactics.wording import limit_questions
from rules.text.sorting import alphabetical

MAX_NOTES_LENGTH = 20_000
STANDING_DUTIES = {
    "": "No standing orders",
    "follow": "Stay by someone",
    "protect": "Protect someone",
    "advance": "Advance and engage",
    "hold": "Hold",
    "shoot": "Shoot from here",
    "withdraw": "Withdraw",
}


def player_options(member: Member, *, also: Member | None = None) -> tuple[Option, ...]:
    """Return the choices of who plays a character. `also` is offered even if a referee, or removed."""
    members = sorted(current_members().filter(campaign=member.campaign), key=alphabetical)
    found = [Option(str(each.pk), str(each)) for each in members if not each.is_referee or each == also]
    if also and also not in members:
        found.append(Option(str(also.pk), f"{also} (removed)"))
    return (Option("", "The referee"), *found)


def assignment_form(member: Member, character: Character, data: QueryDict | None = None) -> Questions:
    """Return the referee's form for a character's party, player and notes."""

    def ask(values: Values) -> Iterator[Field]:
        if character.role == Character.Role.CHARACTER:
            parties = tuple(Option(str(party.pk), party.name) for party in parties_for(member))
            yield Pick("party", "Party", str(character.party_id or ""), required=False, options=parties)
            players = player_options(member, also=character.controller)
            yield Pick("controller", "Played by", str(character.controller_id or ""), required=False, options=players)
        notes = character.referee_notes
        yield Text(
            "referee_notes", "Notes that players never see", notes, required=False, limit=MAX_NOTES_LENGTH, long=True
        )

    return Questions(ask, data)


def notes_form(character: Character, data: QueryDict | None = None) -> Questions:
    """Return the form for the notes that a character's player shares with the referee."""
    about = "Only this character's player and the referee see them."
    notes = Text(
        "private_notes",
        "Private notes",
        character.private_notes,
        about,
        required=False,
        limit=MAX_NOTES_LENGTH,
        long=True,
    )
    return Questions(lambda values: [notes], data)


def standing_orders_form(member: Member, character: Character, data: QueryDict | None = None) -> Questions:
    brief = standing_orders(character)

    def ask(values: Values) -> Iterator[Field]:
        yield Pick("duty", "What to do", brief.duty, required=False, options=options(STANDING_DUTIES))
        others = options({"": "Nobody"} | companions(member, character))
        whom = brief.whom if any(each.value == brief.whom for each in others) else ""
        yield Pick("whom", "Whom to stay by or protect", whom, required=False, options=others)
        yield from limit_questions(brief)

    return Questions(ask, data)


def other_players(member: Member) -> tuple[Option, ...]:
    """Return the players to whom the member could hand a character over."""
    return tuple(option for option in player_options(member) if option.value not in ("", str(member.pk)))


def hand_over_form(member: Member, data: QueryDict | None = None) -> Questions:
    about = "They get the card, kit, purse, private notes and hirelings."
    return Questions(lambda values: [Pick("new_player", "New player", help=about, options=other_players(member))], data)


class PortraitForm(forms.Form):
    picture = PictureField(label="Picture", error_messages={"required": "Choose a picture."})
