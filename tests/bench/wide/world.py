"""A campaign with some of everything, generated from a seed. At a scale of 10 it has ten times as many of each.

What one thing holds, such as a kit's items or a stall's wares, grows only for the one that the rows ask about.
Otherwise the campaign would have a hundred times as many.
"""

import random
from io import BytesIO
from types import SimpleNamespace
from uuid import uuid4

from campaigns.journal.links import record_links
from campaigns.journal.services import Version, edit_page, write_page
from campaigns.log import talk
from campaigns.models import Role
from campaigns.pictures.cutting import cut_map
from campaigns.pictures.services import encode_picture, store_picture
from characters.advancement.services import award
from characters.belongings.services import change_kit, change_purse
from characters.cards.services import Newcomer, add_characters
from characters.market.hiring import hire
from characters.market.stock import access_stall
from characters.models import Character, Item, Ware
from characters.personal import set_portrait
from characters.plans.services import add_plan
from characters.quests.models import Quest
from encounters import services as encounters
from encounters.access import standing_table
from encounters.adventures import boards, places
from encounters.adventures import services as adventures
from encounters.board import services as drawing
from encounters.board.laying import lay, lay_from_file
from encounters.board.setting_out import set_out
from encounters.models import Figure, Place
from encounters.passing_time.services import pass_time
from encounters.persons.models import Meeting, Person
from encounters.play.figures import add_figures
from rules.adventure.effects import Harm
from rules.adventure.triggers import When
from tests import factories
from tests.bench import web_seed
from tests.bench.wide.situations import exchange_blows, seeded_dice
from tests.campaigns.jobs.running import run_tasks
from tests.campaigns.journal.writing import illustrated_page, png
from tests.dungeons import dungeon, room_centres
from tests.encounters.adventuring import add_place
from tests.encounters.boards import a_map
from tests.encounters.effects.preparing import ASKED, add_table, add_trigger
from tests.encounters.passing_time.calendar import add_event

USUAL, LARGE = SCALES = 1, 10
ENTRIES = 500
# For each rule set: the hero's card, those of other characters, those of foes, and the status of someone who is hurt.
CASTS = {
    "morval": (
        "Wide Will",
        ("Sir Hardasbras", "Madame Miste", "Spearman", "Longbowman", "Sergeant", "Scout", "Healer"),
        ("Bandit", "Bandit archer", "Cutthroat", "Gaoler"),
        {"harm": "wounded", "wounds": 1},
    ),
    "mythus": (
        "Martial artist",
        ("Smith", "Master", "Armar", "Martial artist"),
        ("Watchman", "Guardsman"),
        {"damage": 9},
    ),
}
SYLLABLES = [start + end for start in ("b", "d", "f", "gr", "h", "l", "m", "r", "st", "w") for end in ("a", "en", "or")]


class World(SimpleNamespace):
    """A campaign, and those of its rows that are asked about. `scale` is how many times the usual size it has."""

    def many(self, usually):
        return range(usually * self.scale)

    def words(self, count):
        return " ".join("".join(self.chance.choices(SYLLABLES, k=2)) for _ in range(count))

    def new_name(self):
        """No two are alike."""
        while (name := self.words(2).title()) in self.names:
            pass
        self.names.add(name)
        return name

    def paragraph(self, titles):
        first, second = self.chance.choices(titles, k=2)
        return f"{self.words(20)} [[{first}]] by the **ford**, {self.words(20)} [[{second}]]."

    def newcomer(self, like=None, **placing):
        like = like or self.chance.choice(self.friendly_cards)
        ready = next(each for each in self.campaign.ruleset.cards.ready_made() if each.name == like)
        return Newcomer(self.new_name(), ready.card, ready.kit, coins=50_000, **placing)

    def add(self, newcomers):
        return sorted(add_characters(self.by, uuid4(), newcomers), key=lambda each: each.created_at)

    def add_extras(self, encounter, side, count, **how):
        """Returns their figures."""
        for kind, share in zip(self.types, (count // 2, count - count // 2), strict=False):
            add_figures(self.by, uuid4(), encounter.pk, side.pk, f"character:{kind.pk}", share, **how)
        return list(side.figures.all())[-count:]


def generate_all(seed, rule_sets):
    """By rule set and scale."""
    web_seed.leave_room_for_the_past()
    worlds = {(rules, scale): generate(seed, rules, scale) for rules in sorted(rule_sets) for scale in SCALES}
    for index, world in enumerate(worlds.values()):
        web_seed.repeat_log(world.campaign, ENTRIES * world.scale, first_id=index * ENTRIES * LARGE)
    run_tasks()
    web_seed.settle()
    return worlds


def generate(seed, rules, scale):
    w = World(seed=seed, scale=scale, chance=random.Random(seed), names=set())
    w.hero_card, w.friendly_cards, w.hostile_cards, w.hurt = CASTS[rules]
    w.campaign = factories.CampaignFactory(ruleset_key=rules, players_type_dice=True)
    parts = (_people, _characters, _skirmish, _goods, _market, _journal, _region, _days, _encounters, _adventure)
    with seeded_dice(seed):
        for part in parts:
            part(w)
    return w


def _people(w):
    w.by = factories.MemberFactory(campaign=w.campaign, role=Role.REFEREE)
    w.players = factories.MemberFactory.create_batch(len(w.many(5)), campaign=w.campaign)
    w.heros_player, w.other_player = w.players[:2]
    w.invitation, *_ = factories.InvitationFactory.create_batch(len(w.many(2)), campaign=w.campaign)
    for _ in w.many(2):
        factories.MemberFactory(user=w.by.user, role=Role.REFEREE)


def _characters(w):
    w.party = w.campaign.parties.get()
    cards = [w.hero_card, *(None for _ in w.players[1:])]
    w.company = w.add(
        [w.newcomer(like, party_id=w.party.pk, controller_id=by.pk) for like, by in zip(cards, w.players, strict=True)]
    )
    w.hero, w.friend = w.company[:2]
    w.types = w.add([w.newcomer(w.chance.choice(w.hostile_cards), is_type=True) for _ in w.many(4)])
    w.strangers = w.add([w.newcomer() for _ in w.many(6)])
    w.person = w.strangers[0]
    Person.objects.bulk_create(Person(character=each, known=True, about=w.words(12)) for each in w.strangers)
    met = [*w.strangers, *(w.person for _ in w.many(3))]
    Meeting.objects.bulk_create(Meeting(character=each, hour=0, text=w.words(12), deleted=False) for each in met)
    w.other_party, *_ = factories.PartyFactory.create_batch(w.scale, campaign=w.campaign)
    set_portrait(w.by, uuid4(), w.hero.pk, encode_picture(png(), 100))
    award(w.by, uuid4(), [each.pk for each in w.company], 30, "the ford")


def _skirmish(w):
    """A small fight and some talk, so that the log which is repeated as the past has its share of both."""
    encounter = factories.EncounterFactory(by=w.by)
    sides = [w.add_extras(encounter, side, 10) for side in encounter.sides.all()]
    factories.start(w.by, encounter)
    exchange_blows(w.by, encounter, list(zip(*sides, strict=True)))
    encounters.finish(w.by, uuid4(), encounter.pk)
    w.standing_table = standing_table(w.campaign)
    for _ in w.many(10):
        talk.say(w.chance.choice(w.players), uuid4(), w.standing_table.pk, f"{w.words(6)} at the ford")


def _goods(w):
    for holder in ({"owner": w.hero}, {"party": w.party}):
        Item.objects.bulk_create(Item(name=w.new_name(), count=w.chance.randint(1, 9), **holder) for _ in w.many(12))
    for holder in (w.hero, w.party):
        change_kit(w.by, uuid4(), holder.pk, "Dagger", 3)
        change_purse(w.by, uuid4(), holder.pk, 10**6, "treasure")
    for _ in w.many(3):
        change_purse(w.by, uuid4(), w.hero.pk, w.chance.randint(1, 99), w.words(3))
    for index in w.many(2):  # each waits for the referee
        change_kit(w.players[index], uuid4(), w.company[index].pk, "Rope", 1)
    w.proposal = w.hero.proposals.get()


def _market(w):
    sections = list(w.campaign.ruleset.trade.sections)
    w.merchants = [
        factories.MerchantFactory(campaign=w.campaign, name=w.new_name(), sections=sections) for _ in w.many(3)
    ]
    w.merchant = w.merchants[0]
    names = [*w.hero.items.exclude(name="Dagger").values_list("name", flat=True)[: len(w.many(5))]]
    names += [w.new_name() for _ in w.many(10)]
    w.ware = names[-1]
    terms = {"ask": 40, "bid": 20, "limited": True, "stock": 9, "archived": False}
    Ware.objects.bulk_create(Ware(merchant=w.merchant, name=name, **terms) for name in names)
    if wage := access_stall(w.by, w.merchant.pk).price("Soldier", selling=False):
        for employer in w.company[: w.scale]:
            terms = {"kind": "Soldier", "name": w.new_name(), "purse": "own", "quoted": wage}
            hire(w.by, uuid4(), w.merchant.pk, employer.pk, **terms)
        w.hireling = w.hero.hirelings.get().character


def _journal(w):
    kinds = ("place", "person", "session", "other", "handout", "place", "person", "other", "session", "quest")
    titles = [w.new_name() for _ in w.many(30)]
    w.titles = [*titles, *(each.name for each in (*w.company, *w.strangers))]
    w.pages = []
    for index, title in enumerate(titles):
        text = f"{w.paragraph(w.titles)}\n\n- [ ] Find [[{w.hero}]]\n\n:::secret\n{w.paragraph(w.titles)}\n:::"
        w.pages.append(w.campaign.pages.create(title=title, kind=kinds[index % 10], text=text, secret=index % 7 == 6))
    for page in w.pages[: len(w.many(3))]:  # the others' links are found by name
        record_links(w.by, page, "", page.text)
    quests = [each for each in w.pages if each.kind == "quest"]
    Quest.objects.bulk_create(Quest(page=each, experience=2, coins=100) for each in quests)
    w.quest = quests[0]
    version = Version(w.new_name(), text="\n\n".join(w.paragraph(w.titles) for _ in w.many(6)))
    w.page = write_page(w.by, uuid4(), version)
    for _ in w.many(2):
        version, base = Version(version.title, text=f"{version.text} {w.words(3)}"), version
        edit_page(w.by, uuid4(), w.page.pk, base, version)
    w.page.refresh_from_db()
    w.revision = w.campaign.entries.latest("id")
    _, w.picture = illustrated_page(w.by)


def _region(w):
    """Each place is joined to one of the few before it, and some to two."""
    w.locations, ways = [], []
    for index in w.many(12):
        spot = {"x": w.chance.randint(20, 980), "y": w.chance.randint(20, 980), "has_beds": w.chance.random() < 0.5}
        here = w.campaign.locations.create(name=w.new_name(), found=True, deleted=False, page=w.pages[index], **spot)
        for start in w.chance.sample(w.locations[-4:], min(index, 1 + (index % 4 == 3))):
            miles = w.chance.randint(10, 30)
            ways.append(w.campaign.ways.create(start=start, end=here, miles=miles, found=True, deleted=False))
        w.locations.append(here)
    w.location, w.destination, w.way = w.locations[0], w.locations[6], ways[0]
    for merchant in w.merchants[1:]:
        w.campaign.merchants.filter(pk=merchant.pk).update(location=w.chance.choice(w.locations))
    for each in w.strangers:
        Person.objects.filter(character=each).update(location=w.chance.choice(w.locations), whereabouts_known=True)
    w.campaign.party_at = w.location
    w.campaign.save(update_fields=["party_at"])


def _days(w):
    """Two days have passed, with their reports. Everyone has a plan to come, and one in five is hurt."""
    for days in (1, 9):
        for player, character in zip(w.players, w.company, strict=True):
            add_plan(player, uuid4(), character.pk, "project", {"text": w.words(8), "days": days, "on_the_road": True})
        if days == 1:
            pass_time(w.by, uuid4(), 2, 0, shown="0")
    for _ in w.many(1):
        add_plan(w.heros_player, uuid4(), w.hero.pk, "project", {"text": w.words(8), "days": 2, "on_the_road": True})
    w.plan = w.hero.plans.last()
    w.campaign.refresh_from_db()
    for index in w.many(8):
        w.event = add_event(w.by, w.new_name(), w.chance.randint(72, 24 * 60), every=None if index % 4 else 30)
    for each in w.company[4::5]:
        Character.objects.filter(pk=each.pk).update(status=each.status | w.hurt)
    w.patient = w.company[4]


def _encounters(w):
    """One is set out on open ground, in ranks that are in contact. The hero stands apart, 4″ from a foe."""
    for _ in w.many(3):
        factories.EncounterFactory(by=w.by)
    w.encounter = factories.EncounterFactory(by=w.by)
    lay(w.by, uuid4(), w.encounter.pk, 60, 40)
    for index in w.many(8):
        x, y = w.chance.randint(2, 55), w.chance.randint(28, 36)
        if index % 2:
            drawing.draw(w.by, uuid4(), w.encounter.pk, "bad", [(x, y), (x + 3, y), (x + 1, y + 2)])
        else:
            drawing.draw(w.by, uuid4(), w.encounter.pk, w.campaign.ruleset.board.wall, [(x, y), (x + 3, y + 1)])
    drawing.draw(w.by, uuid4(), w.encounter.pk, "door", [(1.2, 1), (1.2, 3)])
    w.door = w.encounter.drawings.latest("layer").key
    w.our_side, w.their_side = w.encounter.sides.all()
    add_figures(w.by, uuid4(), w.encounter.pk, w.our_side.pk, f"party:{w.party.pk}", 1)
    w.add_extras(w.encounter, w.our_side, len(w.many(10)) - w.our_side.figures.count())
    for revealed in (True, False):
        w.add_extras(w.encounter, w.their_side, len(w.many(5)), revealed=revealed)
    sides = [list(side.figures.all()) for side in (w.our_side, w.their_side)]
    for across, side in enumerate(sides):
        side[0].at = [2 + across * 4, 2]
        for index, row in enumerate(side[1:]):
            row.at = [14 + index // 10 * 4 + across * 0.8, 2 + index % 10 * 2]
    Figure.objects.bulk_update([*sides[0], *sides[1]], ["at"])
    w.pairs, w.foe = list(zip(*sides, strict=True)), sides[1][0].character


def _adventure(w):
    """Five of the company are in the first room of a dungeon, with stairs in it. Its foes are behind shut doors."""
    w.adventure = adventures.create(w.by, uuid4(), w.new_name())
    w.board, cellar = w.adventure.boards.get(), boards.add_board(w.by, uuid4(), w.adventure.pk, "The cellar")
    drawn = dungeon(w.seed, 120 * w.scale, wall=w.campaign.ruleset.board.wall, open_doors=0)
    picture = store_picture(w.campaign, cut_map(BytesIO(a_map().read())), uuid4())
    lay_from_file(w.by, uuid4(), w.board.pk, drawn, picture.pk, may_replace=False)
    lay(w.by, uuid4(), cellar.pk, 20, 10)
    rooms, (ours, theirs) = room_centres(drawn), w.board.sides.all()
    w.entrance = rooms[0]
    for each in w.company[:5]:
        factories.add_figures(w.by, w.board, each, side=ours)
    set_out(w.by, uuid4(), w.board.pk, "rest", w.entrance)
    foes = w.add_extras(w.board, theirs, len(w.many(8)))
    for index, row in enumerate(foes):
        x, y = rooms[-1 - index // 2]
        row.at = [x + index % 2, y]
    Figure.objects.bulk_update(foes, ["at"])
    keyed = [
        Place(title=w.new_name(), pin=list(room), read_aloud=w.words(30), notes=w.paragraph(w.titles)) for room in rooms
    ]
    places.add_places(w.by, w.board, keyed)
    w.place, foot = keyed[1], add_place(w.by, cellar, "The foot of the stairs", (5, 5))
    w.stairs = add_place(w.by, w.board, "Stairs", w.entrance, leads_to=foot.pk, exit_name="Stairs down")
    for place in w.chance.sample(keyed[1:], len(w.many(3))):
        w.table = add_table(w.board, place=place)
        add_trigger(w.board, When("enters", str(place.pk)), Harm(hazard="fall"))
    w.trigger = add_trigger(w.board, ASKED, Harm(hazard="fall"))
