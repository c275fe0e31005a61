"""Campaigns to measure: one is built through the product's services, and the rest are copies of its rows."""

import json
import re
from collections import defaultdict
from io import BytesIO
from itertools import count
from threading import Event
from typing import NamedTuple
from uuid import UUID, uuid4

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.test import Client, override_settings
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.journal.access import pages_for
from campaigns.log import talk
from campaigns.log.index import update_all_indexes
from campaigns.models import Campaign, Entry, Member, Role
from campaigns.pictures.cutting import cut_map
from campaigns.pictures.services import store_picture
from characters.belongings.services import change_kit, change_purse
from characters.models import Character, Item, Party
from encounters import services
from encounters.access import standing_table
from encounters.board import services as board
from encounters.board.forms import parse_points
from encounters.board.laying import lay, lay_from_file
from encounters.models import Drawing, Encounter, Figure, Side
from encounters.play.figures import add_figures
from encounters.play.orders import Order
from encounters.play.services import act
from encounters.state.table import Table
from morval_site.sample.boards import FORD
from morval_site.sample.journal import write_journal
from morval_site.sample.market import open_market
from rules.board.paths import path_length, walks_along
from rules.interface.walker import way_of_a_man
from rules.morval.melee.actions import Fight
from tests import factories
from tests.driver import Person
from tests.dungeons import dungeon, room_centres

HEROES = ("Sir Hardasbras", "Wide Will", "Spearman", "Bandit chief", "Gaoler")
FILES = 10  # pairs in a rank
ROWS = {
    Campaign: "pk",
    Member: "campaign",
    Party: "campaign",
    Character: "campaign",
    Item: "owner__campaign",
    Encounter: "campaign",
    Drawing: "encounter__campaign",
    Side: "encounter__campaign",
    Figure: "encounter__campaign",
    Entry: "campaign",
}
AN_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
ROOM_FOR_THE_PAST = 1_000_000

_copies_made = count(1)


class Group(NamedTuple):
    """A referee and five players in a running fight."""

    campaign: UUID
    encounter: UUID
    members: list[Member]  # the referee first
    pairs: list[tuple[str, str]]  # who faces whom, the players' characters first
    strides: dict[int, tuple] = {}  # by pair, from where and to where its first moves, if it does not fight

    def url(self, route, *more):
        return reverse(route, args=[self.campaign, *more])

    def at_table(self, route):
        return self.url(route, self.encounter)


def cookie_of(member):
    client = Client()
    client.force_login(member.user, "django.contrib.auth.backends.ModelBackend")
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def leave_room_for_the_past():
    with connection.cursor() as cursor:
        cursor.execute("SELECT setval(pg_get_serial_sequence('campaigns_entry', 'id'), %s)", [ROOM_FOR_THE_PAST])


def _two_sides(figures):
    """The members, the encounter, and each side's rows. Half of the foes' cards are face up."""
    referee = factories.MemberFactory(role=Role.REFEREE)
    campaign = referee.campaign
    players = factories.MemberFactory.create_batch(len(HEROES), campaign=campaign)
    party = factories.PartyFactory(campaign=campaign, open_to_players=True)
    for player, like in zip(players, HEROES, strict=True):
        factories.CharacterFactory(campaign=campaign, like=like, party=party, controller=player)
    encounter = factories.EncounterFactory(by=referee, party=party)
    ours, theirs = encounter.sides.all()
    half = figures // 2
    for side, like, number, revealed in (
        (ours, "Spearman", half - len(HEROES), False),
        (theirs, "Bandit", half // 2, True),
        (theirs, "Bandit", half - half // 2, False),
    ):
        add_figures(referee, uuid4(), encounter.pk, side.pk, f"ready:{like}", number, revealed=revealed)
    return [referee, *players], encounter, [list(side.figures.all()) for side in (ours, theirs)]


def _started(members, encounter, rows):
    Figure.objects.bulk_update([row for side in rows for row in side], ["at"])
    factories.start(members[0], encounter)
    pairs = [(str(one.character_id), str(other.character_id)) for one, other in zip(*rows, strict=True)]
    return Group(encounter.campaign_id, encounter.pk, members, pairs)


@transaction.atomic
def fight(figures):
    """Two equal sides in contact on a drawn board."""
    members, encounter, rows = _two_sides(figures)
    referee = members[0]
    lay(referee, uuid4(), encounter.pk, 70, 24)
    for kind, points, name, values in FORD:
        board.draw(referee, uuid4(), encounter.pk, kind, parse_points(points), name, **values)
    for across, side in enumerate(rows):
        for index, row in enumerate(side):
            row.at = [32 + index // FILES * 3.5 + across * 0.8, 2 + index % FILES * 2]
    return _started(members, encounter, rows)


@transaction.atomic
def delve(drawn, start, lair, picture=None, melee=None):
    """Twenty figures on a board: the party around one point, its characters with torches, and the foes at another.

    With a point for a `melee`, the party's hirelings are there instead, each in contact with a foe.
    """
    members, encounter, rows = _two_sides(20)
    picture_id = picture and store_picture(members[0].campaign, cut_map(BytesIO(picture)), uuid4()).pk
    lay_from_file(members[0], uuid4(), encounter.pk, drawn, picture_id, may_replace=False)
    for row in rows[0][: len(HEROES)]:
        change_kit(members[0], uuid4(), row.character_id, "Torch", 1)
    for (x, y), side in zip((start, lair), rows, strict=True):
        for index, row in enumerate(side):
            row.at = [round(x + 0.4 - index % 3 * 0.8, 2), round(y + 0.9 - index // 3 * 0.8, 2)]
    for across, side in enumerate(rows if melee else ()):
        for index, row in enumerate(side[len(HEROES) :]):
            row.at = [round(melee[0] - 0.4 + across * 0.8, 2), round(melee[1] - 2.8 + index * 1.2, 2)]
    return _started(members, encounter, rows)


def skirmish():
    """A dark dungeon of 450 segments. The hirelings fight in one room, and the characters set out from another."""
    drawn = dungeon(segments=450, dark=True, open_doors=1, lights=1 / 3)
    start, melee, *_, lair = room_centres(drawn)
    group = delve(drawn, start, lair, melee=melee)
    table = Table.of(group.members[0], group.encounter)
    way = way_of_a_man(table.ruleset.board, table.board, table.campaign.rules, start, lair)
    strides = {}
    for pair, (hero, _) in enumerate(group.pairs[: len(HEROES)]):
        part = next(each for each in walks_along(way, 0.1) if path_length(each) >= 6 - 0.9 * pair)
        strides[pair] = table.scene[hero].at, part[-1]
    return group._replace(strides=strides)


@transaction.atomic
def copies(group, how_many):
    """Each with its own accounts, a new id in place of every id, and its drawings a hair from any other's."""
    columns = {model: model.objects.filter(**{path: group.campaign}).order_by("pk") for model, path in ROWS.items()}
    text = json.dumps([list(rows.values()) for rows in columns.values()], cls=DjangoJSONEncoder)
    made = []
    for _ in range(how_many):
        shift = next(_copies_made) / 2000
        ids = defaultdict(lambda: str(uuid4()))
        members = {}
        for model, rows in zip(ROWS, json.loads(AN_ID.sub(lambda old, ids=ids: ids[old[0]], text)), strict=True):
            rows = [model(**row | ({"id": None} if isinstance(row["id"], int) else {})) for row in rows]
            for row in rows if model is Member else ():
                row.user, members[row.pk] = factories.UserFactory(), row
            for row in rows if model is Drawing else ():
                row.feature["points"] = [(round(x + shift, 4), y) for x, y in row.feature["points"]]
            model.objects.bulk_create(rows)
        pairs = [(ids[one], ids[other]) for one, other in group.pairs]
        people = [members[ids[str(each.pk)]] for each in group.members]
        made.append(Group(ids[str(group.campaign)], ids[str(group.encounter)], people, pairs, group.strides))
    return made


@transaction.atomic
def with_a_past(group, entries, first_id):
    """An evening is played, and its entries are repeated as earlier evenings until the log has this many.

    Talk is put at the standing table, and each evening's fight in a place of its own. Returns a finished encounter.
    """
    referee = Member.objects.get(pk=group.members[0].pk)
    write_journal(referee)
    open_market(referee)
    finished = services.copy(referee, uuid4(), group.encounter)
    for one, other in group.pairs:
        act(referee, uuid4(), group.encounter, lambda *_, a=one, b=other: Order(Fight(actor=a, targets=(b,))))
        talk.say(referee, uuid4(), group.encounter, "Hold the ford!")
    for hero, _ in group.pairs[: len(HEROES)]:
        change_purse(referee, uuid4(), UUID(hero), 120, "a share of the silver")
        change_kit(referee, uuid4(), UUID(hero), "Bandage", 1)
    for each in Table.of(referee, finished.pk).figures.values():
        if each.character.controller_id:
            each.delete()
    finished.sides.update(leader=None)
    services.start(referee, uuid4(), finished.pk)
    services.finish(referee, uuid4(), finished.pk)
    repeat_log(referee.campaign, entries, first_id)
    # Everyone but one newcomer has read all but the last evening's news.
    Member.objects.filter(campaign=group.campaign).exclude(pk=group.members[2].pk).update(seen_until=ROOM_FOR_THE_PAST)
    return finished.pk


def repeat_log(campaign, entries, first_id):
    """Put copies of its entries before them, with ids above `first_id`, until the log has this many."""
    log = campaign.entries
    same = "campaign_id, author_id, kind, version, move, chained, subjects, for_everyone, for_members, story"
    same += ", changes, data, undone"
    with connection.cursor() as cursor:
        cursor.execute(
            f"""
            INSERT INTO campaigns_entry (id, uuid, key, at, place, {same})
            SELECT %(first)s + row_number() OVER (ORDER BY evening, id), gen_random_uuid(), gen_random_uuid(),
                at - interval '1 day',
                CASE WHEN kind = 'chat' THEN %(standing)s ELSE md5(place::text || evening)::uuid END, {same}
            FROM campaigns_entry, generate_series(1, %(evenings)s) evening
            WHERE campaign_id = %(campaign)s ORDER BY evening, id LIMIT %(more)s
            """,
            {
                "first": first_id,
                "standing": standing_table(campaign).pk,
                "evenings": entries // log.count() + 1,
                "campaign": campaign.pk,
                "more": max(entries - log.count(), 0),
            },
        )


def settle():
    """What the server's hourly chore and autovacuum would long since have done."""
    update_all_indexes(Event())
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def entries_of(group):
    return [
        str(each)
        for each in Entry.objects.filter(place=group.encounter)
        .exclude(kind="prepare")
        .order_by("id")
        .values_list("uuid", flat=True)
    ]


def queries_of_table(group):
    referee = Person(None, group.members[0].user)
    with override_settings(ALLOWED_HOSTS=["testserver"]):
        referee.open(group.at_table("table"))
        with CaptureQueriesContext(connection) as made:
            assert referee.open(group.at_table("table")).status == 200
    queries = len(made)
    connection.close()
    return queries


def pages_of(group, finished):
    """Those that read the log, and a few that should not."""
    hero, campaign = group.pairs[0][0], Campaign.objects.get(pk=group.campaign)
    page = pages_for(group.members[1]).first()
    return {
        **{route: group.url(route) for route in ("home", "encounters", "characters", "journal", "market", "calendar")},
        **{route: group.at_table(route) for route in ("table", "loot", "recap", "shared-screen")},
        "between fights": group.url("table", standing_table(campaign).pk),
        "replay": group.url("replay", finished),
        "character": group.url("character", hero),
        "ledger": group.url("ledger", hero),
        "pool": group.url("pool", Character.objects.get(pk=hero).party_id),
        "journal page": page.get_absolute_url(),
        "log": group.url("log"),
        "log of one figure": f"{group.url('log')}?figure={hero}",
        "log filtered in vain": f"{group.url('log')}?kind=magic",
        "search": f"{group.url('search')}?q=ford",
        "search in vain": f"{group.url('search')}?q=unicorn",
    }
