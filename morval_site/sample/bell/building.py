"""Building the sample adventure, through the same services that the pages use."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction

from campaigns.log.recording import Outcome, record
from campaigns.models import Member
from campaigns.services import create_campaign
from characters.cards.services import Newcomer, add_characters
from characters.models import Party
from characters.parties.services import save_party
from characters.standing_orders import leave_orders
from encounters.adventures import boards, places, services
from encounters.effects.services import save_table, save_trigger
from encounters.models import Adventure, Encounter, Place
from encounters.play import figures
from encounters.services import edit, private_outcome
from encounters.state.arrangement import Arrangement, arrange
from encounters.state.table import Table
from morval_site.sample.bell.isle import ISLE, START
from morval_site.sample.bell.parts import Level
from morval_site.sample.bell.undercroft import UNDERCROFT
from morval_site.sample.boards import lay_out
from morval_site.sample.members import add_player, leave_a_little_news
from morval_site.sample.regions import draw_crow_mere
from morval_site.sample.story import add_quest, add_stranger, introduce

NAME = "The Ferryman's Bell"
COMPANY = "The Company"
NOTES = """\
Wreckers have stolen the bell that guides boats over Crow Mere, and ring it from an island to draw them on to the reef.

The party wins by bringing the bell to the landing or the water gate, by lighting the beacon, or by beating Corvin, \
frightening him or showing him his own tally book. The front way is past the watch and through the hall. The back way \
needs Nan Withy's key, and no fighting at all."""
QUEST = """\
[[Old Gannet]] wants his bell back, or at least an end to its ringing from the island.

- [x] Cross Crow Mere
- [ ] Find out who rings the bell
- [ ] Bring it back, or stop it some other way"""
SUPPLIES = {"Sir Hardasbras": {"Dagger": 1}, "Wide Will": {"Torch": 2}, "Madame Miste": {"Torch": 2, "Bandage": 3}}


@transaction.atomic
def build_bell(referee: Any, player: Any = None, *, key: UUID | None = None) -> Adventure:
    """Create a campaign with the adventure in preparation. The same `key` again returns the same adventure."""
    member = create_campaign(referee, key or uuid4(), NAME)
    campaign = member.campaign
    if made := campaign.adventures.first():
        return made
    adventure = services.create(member, uuid4(), NAME, _add_company(member, add_player(campaign, player)).pk)
    services.edit(member, uuid4(), adventure.pk, {"notes": NOTES})
    isle, undercroft = adventure.boards.get(), boards.add_board(member, uuid4(), adventure.pk, UNDERCROFT.name)
    edit(member, uuid4(), isle.pk, {"name": ISLE.name})
    levels = {isle: ISLE, undercroft: UNDERCROFT}
    for board, level in levels.items():
        _add_people(member, board, level)
        where = START | {each.name: each.at for each in level.people}
        lay_out(member, board, level.size, level.drawings, where, natural=not level.dark, dark=level.dark)
        _give_orders(member, board, level)
    rooms = _add_places(member, levels)
    for board, level in levels.items():
        _add_script(member, board, level, rooms)
    draw_crow_mere(member, adventure)
    _tell_story(member)
    leave_a_little_news(campaign)
    return adventure


def _add_company(member: Member, player_id: UUID | None) -> Party:
    party = member.campaign.parties.get()
    save_party(member, uuid4(), party.pk, COMPANY, open_to_players=True)
    ready = {each.name: each for each in member.campaign.ruleset.cards.ready_made()}
    newcomers = [
        Newcomer(name, ready[name].card, {**ready[name].kit, **more}, party_id=party.pk, controller_id=player_id)
        for name, more in SUPPLIES.items()
    ]
    knight, will, miste = add_characters(member, uuid4(), newcomers)
    careful = {"duty": "follow", "whom": str(knight.pk), "withdraws_when_hurt": True}
    leave_orders(member, uuid4(), will.pk, careful)
    leave_orders(member, uuid4(), miste.pk, careful | {"prefers": "cast", "never_melee": True})
    return party


def _tell_story(member: Member) -> None:
    add_quest(member, "Silence the false bell", QUEST, experience=4, favour="free passage over Crow Mere for life")
    introduce(
        member,
        add_stranger(member, "Old Gannet", "Peasant"),
        "Rowed the company out through the fog, and asked for no fare.",
        about="The ferryman of Crow Mere, whose bell was stolen.",
        attitude="friendly",
        whereabouts="at his oars, off the landing",
    )


def _add_people(member: Member, board: Encounter, level: Level) -> None:
    """Add a board's sides and figures. The first takes the side that a new board has for its foes."""
    figures.save_side(member, uuid4(), board.pk, board.sides.earliest("position").pk, {"name": COMPANY})
    sides: dict[str, UUID] = {}
    for name in dict.fromkeys(each.side for each in level.people):
        is_neutral = name == level.neutral
        values = {"name": name, "neutral": is_neutral, "allies": [] if is_neutral else list(map(str, sides.values()))}
        figures.save_side(member, uuid4(), board.pk, None if sides else board.sides.latest("position").pk, values)
        sides[name] = board.sides.get(name=name).pk
    for person in level.people:
        figures.add_figures(member, uuid4(), board.pk, sides[person.side], f"ready:{person.card}")
        if person.name != person.card:
            added = board.figures.latest("position")
            figures.edit_figure(member, uuid4(), board.pk, added.character_id, {"name": person.name})


def _give_orders(member: Member, board: Encounter, level: Level) -> None:
    briefs = {each.name: each.brief for each in level.people if each.brief.duty}

    def change(arrangement: Arrangement) -> None:
        for figure in arrangement.table.scene.figures.values():
            if figure.name in briefs:
                row = arrangement.table.figures[figure.id]
                arrangement.give_orders(row, briefs[figure.name])
                arrangement.say("{who} is given orders", row, secret=True)

    arrange(member, uuid4(), board.pk, change)


def _add_places(member: Member, levels: dict[Encounter, Level]) -> dict[str, str]:
    """Add every board's places and join their exits. Return their ids by number."""
    rooms = {room.key: room for level in levels.values() for room in level.rooms}
    rows = {key: Place(key=key, title=room.title, outline=room.outline) for key, room in rooms.items()}
    for key, room in rooms.items():
        rows[key].read_aloud, rows[key].notes, rows[key].public = room.read_aloud, room.notes, room.public

    def decide(member: Member) -> Iterator[Outcome]:
        for board, level in levels.items():
            places.add_places(member, board, [rows[room.key] for room in level.rooms])
            yield private_outcome(board, "Places are added to {name}")

    record(member, uuid4(), decide)
    for key, room in rooms.items():
        if room.exit:
            name, beyond = room.exit
            places.edit_place(member, uuid4(), rows[key].pk, {"leads_to": rows[beyond].pk, "exit_name": name})
    return {key: str(row.pk) for key, row in rows.items()}


def _add_script(member: Member, board: Encounter, level: Level, rooms: dict[str, str]) -> None:
    table = Table.of(member, board.pk)
    named: tuple[Any, ...] = (*table.board.features, *table.scene.sides.values(), *table.scene.figures.values())
    ids = rooms | {each.name: each.id for each in named}
    for room, throw_table in level.tables(ids).items():
        save_table(member, uuid4(), board.pk, None, throw_table, home=rooms[room])
        ids[throw_table.name] = str(board.throw_tables.latest("created_at").pk)
    for trigger in level.triggers(ids):
        save_trigger(member, uuid4(), board.pk, None, trigger)
