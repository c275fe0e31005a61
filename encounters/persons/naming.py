"""Making a survivor of an encounter a named character. It keeps its row, and so its wounds, kit and history."""

from collections.abc import Iterable, Iterator, Sequence
from uuid import UUID

from django.db.models import Q

from campaigns.access import any_player, require_referee
from campaigns.log.recording import Outcome, record
from campaigns.log.undoing import changes_of
from campaigns.models import Campaign, Entry, Member
from characters.cards.services import check_room_for_character
from characters.goods.kits import is_dead
from characters.models import Character
from characters.showing import as_figure
from encounters.models import Figure, Presence, State
from encounters.persons.meetings import NAMING, places_seen_in
from encounters.persons.models import Attitude, Person
from encounters.services import FINISH_ENTRY
from encounters.state.arrangement import ARRANGE_ENTRY, Arrangement
from encounters.state.table import Table
from rules.refusal import Refusal
from rules.text.folding import name_key
from rules.text.names import suggest_name

CREATURES = ("beast", "steed", "undead")  # emblems


def survivors(table: Table) -> list[Figure]:
    """Return the living who came to an encounter as extras, whether they are still there, fled or left."""
    came = (row for row in table.rows.values() if row.presence != Presence.ABSENT and row.character.type_id)
    return [row for row in came if row.character.card is not None and not is_dead(table.campaign, row.character)]


def got_away(row: Figure) -> bool:
    return row.presence == Presence.LEFT or bool(row.mind.get("left"))


def suggested_names(table: Table, rows: Iterable[Figure]) -> dict[UUID, str]:
    """Return a name for each figure, by its character's id. One that already has a name of its own keeps it."""
    campaign, names = table.campaign, {}
    in_campaign = campaign.characters.exclude(role=Character.Role.EXTRA).values_list("name", flat=True)
    taken = set(map(name_key, (*in_campaign, *table.shown_names.values())))
    for row in rows:
        name = str(row.character)
        if row.series:
            emblem = table.ruleset.display.emblem(as_figure(campaign, row.character, natures={}), campaign.rules)
            name = suggest_name(str(row.character_id), taken, creature=emblem in CREATURES)
            taken.add(name_key(name))
        names[row.character_id] = name
    return names


def name_survivor(by: Member, key: UUID, encounter_id: UUID, figure_id: UUID, name: str = "") -> list[Entry]:
    """Make an extra a character of the campaign, during its encounter or after it. With no name, it gets one."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        arrangement = Arrangement(Table.of_fight(member, encounter_id))
        table, draft, row = arrangement.table, arrangement.draft, arrangement.figure(figure_id)
        character = row.character
        if character.role != Character.Role.EXTRA:
            raise Refusal(f"{character} is already a named character.")
        if arrangement.preparing:
            raise Refusal("This encounter has not started. Add a character to it instead.")
        if is_dead(member.campaign, character):
            raise Refusal(f"{table.name(row)} is dead.")
        check_room_for_character(member.campaign)
        is_in_view = table.sight().of_figure(str(character.pk)) != ()
        was_seen = is_in_view or bool(places_seen_in(any_player(member), character.pk, [encounter_id]))
        new_name = name or suggested_names(table, [row])[character.pk]
        if row.series or new_name != character.name:
            arrangement.rename(row, new_name)
        draft.set(character, role=Character.Role.CHARACTER, portrait_id=table.portrait_of(str(character.pk)))
        person, _ = Person.objects.get_or_create(character=character)
        place_id = None if got_away(row) else member.campaign.party_at_id
        draft.set(person, known=was_seen, attitude=_attitude_of(table, row), location_id=place_id)
        arrangement.say("{who} is now one of the campaign's people", row, secret=True)
        _heal_since_finish(arrangement, character)
        yield arrangement.outcome()

    return record(by, key, decide)


def _attitude_of(table: Table, row: Figure) -> Attitude:
    """Return the attitude that goes with a figure's side."""
    side = table.sides.get(str(row.side_id))
    ours = {str(each.side_id) for each in table.rows.values() if each.character.is_public}
    if side is None or side.neutral:
        return Attitude.INDIFFERENT
    return Attitude.FRIENDLY if ours.intersection([str(side.pk), *side.allies]) else Attitude.HOSTILE


def _heal_since_finish(arrangement: Arrangement, character: Character) -> None:
    """Let the character have rested since its encounter ended. Time passes an extra by, but not a character."""
    campaign, clock = arrangement.table.campaign, arrangement.table.ruleset.clock
    if arrangement.encounter.state != State.FINISHED or clock is None or clock.healing is None:
        return
    finishes = Entry.objects.filter(place=arrangement.encounter.pk, kind=FINISH_ENTRY.key, undone=False)
    ended = finishes.order_by("-id").values_list("data__hour", flat=True).first()
    if ended is not None and campaign.hour > ended:
        status = clock.healing.after_rest(as_figure(campaign, character), campaign.rules, campaign.hour - ended)
        arrangement.draft.rewrite(character, "status", status)


def check_namings(campaign: Campaign, entries: Sequence[Entry]) -> None:
    """Refuse to make a character an extra again while it has a place outside its own encounter."""
    for entry in entries:
        if entry.kind != ARRANGE_ENTRY.key:
            continue
        changes = (each for each in changes_of(entry) if (each.store, each.field) == tuple(NAMING.values()))
        for character in campaign.characters.filter(pk__in=[each.subject for each in changes]):
            own_or_standing = Q(encounter=entry.place) | Q(encounter__state=State.BETWEEN)
            if other := character.figures.exclude(presence=Presence.ABSENT).exclude(own_or_standing).first():
                raise Refusal(f"{character} has since been put in {other.encounter}, and so must stay a character.")
            if character.party_id or character.controller_id:
                raise Refusal(f"{character} has since been given a party or a player. Undo that first.")
