"""The sample after an evening's play, with a row in every table that an export holds."""

from unittest.mock import patch
from uuid import uuid4

from msgspec.structs import replace

from campaigns.calendar.services import set_date
from campaigns.house.services import amend_rules
from campaigns.log import talk
from campaigns.pictures.services import encode_picture
from characters.advancement.services import award, spend
from characters.belongings.artefacts import set_nature
from characters.belongings.services import change_kit, change_purse
from characters.goods.transfers import give_item
from characters.market.baskets import Basket
from characters.market.deals import open_deal
from characters.market.hiring import hire
from characters.personal import set_portrait, write_notes
from characters.plans.services import add_plan
from encounters import services as encounters
from encounters.adventures import services as adventures
from encounters.passing_time.events import save_event
from encounters.persons.naming import name_survivor, survivors
from encounters.play import exits, handouts
from encounters.play import services as play
from encounters.state.table import Table
from encounters.travel.proposals import propose
from morval_site.sample.ford import build_ford
from morval_site.sample.tora import build_tora
from rules.adventure.dated import CalendarEvent, Schedule
from rules.adventure.effects import ThrowOn
from rules.adventure.triggers import When
from rules.dice.sources import NeedsDie, RandomDice, TypedDice
from rules.engine.resolve import resolve
from rules.interface.calendar import Date
from rules.travel.position import Choices
from tests.campaigns.journal.writing import illustrated_page, png
from tests.encounters.adventuring import build_mill
from tests.encounters.boards import redraw, walls
from tests.encounters.chance import choices, legal_order
from tests.encounters.effects.preparing import add_table, add_trigger
from tests.encounters.play.test_random_play import Game


def played_sample(referee_user, player_user, steps=25):
    campaign = build_ford(referee_user, player_user)
    referee, player = (campaign.members.get(user=each) for each in (referee_user, player_user))
    ford, will = campaign.encounters.get(name="Ambush at the Ford"), campaign.characters.get(name="Wide Will")
    game, dice = Game(1, ford, referee, player), RandomDice(1)
    game.began = campaign.entries.latest("id").pk
    with patch.object(play, "server_dice", lambda: dice):
        for _ in range(steps):
            game.step()
    encounters.finish(referee, uuid4(), ford.pk)
    name_survivor(referee, uuid4(), ford.pk, survivors(Table.of(referee, ford.pk))[-1].character_id)
    _in_town(referee, player, will)
    save_event(referee, uuid4(), None, CalendarEvent("Market day", Schedule(50, "day", 7)))
    gaol = campaign.encounters.get(name="The Sunken Gaol")
    redraw(referee, encounters.copy(referee, uuid4(), gaol.pk), walls(21))
    encounters.delete(referee, uuid4(), encounters.copy(referee, uuid4(), ford.pk).pk)
    mill = build_mill(referee, will.party)
    adventures.start(referee, uuid4(), mill.adventure.pk)
    handouts.show(referee, uuid4(), mill.yard.pk, mill.gate.pk, [player.pk])
    exits.take(referee, uuid4(), mill.yard.pk, mill.stairs.pk)
    adventures.finish(referee, uuid4(), mill.adventure.pk)
    add_trigger(gaol, When("move", number=2), ThrowOn(table=str(add_table(gaol).pk)))
    encounters.start(referee, uuid4(), gaol.pk)
    talk.say(player, uuid4(), gaol.pk, "Café? {who} <b>said</b> 🎲")
    play.end_move(referee, uuid4(), gaol.pk, 1)
    play.act(referee, uuid4(), gaol.pk, lambda member, table: _waiting_for_dice(game.rng, member, table))
    campaign.refresh_from_db()
    return campaign


def _in_town(referee, player, will):
    campaign = referee.campaign
    campaign.characters.filter(pk=will.pk).update(status={})  # whatever the dice did to him
    odo, inn = campaign.merchants.all()
    set_date(referee, uuid4(), Date(1201, 3, 9, 8))
    amend_rules(referee, uuid4(), "weapons", "", {"name": "War flail", "melee": 1, "strike": 2})
    illustrated_page(referee)
    award(referee, uuid4(), [will.pk], 5, "the ford")
    spend(player, uuid4(), will.pk, "ci")
    add_plan(player, uuid4(), will.pk, "project", {"text": "Find the ferryman", "days": 3})
    set_portrait(player, uuid4(), will.pk, encode_picture(png(), 100))
    write_notes(player, uuid4(), will.pk, "", "Owes the reeve a favour.")
    change_purse(referee, uuid4(), will.pk, 2000, "the reeve's thanks")
    change_kit(referee, uuid4(), will.pk, "Dagger", 3)
    set_nature(referee, uuid4(), will.pk, "Dagger", name="Black knife", nature="Never rusts", revealed=False)
    give_item(player, uuid4(), will.pk, will.party_id, "Dagger", 1)
    change_kit(player, uuid4(), will.pk, "Rope", 1)
    hire(player, uuid4(), inn.pk, will.pk, kind="Soldier", name="Hob", purse="own", quoted=280)
    propose(player, uuid4(), str(campaign.locations.get(name="Marlwick").pk), Choices(), "The reeve is waiting")
    open_deal(player, uuid4(), odo.pk, will.pk, Basket({"Torch": 2}))


def _waiting_for_dice(rng, member, table):
    for action, actor in choices(member, table):
        if action.throws and (made := legal_order(rng, member, table, action, actor)):
            try:
                resolve(made[1].command, table.scene_for(action), TypedDice())
            except NeedsDie:
                return replace(made[1], typed=True)
    raise AssertionError("nobody has anything to throw for")


def played_tora(referee_user, player_user):
    """The Mythus sample, a dozen steps into its brawl."""
    campaign = build_tora(referee_user, player_user)
    referee, brawl = campaign.members.get(user=referee_user), campaign.encounters.get(name="Brawl in Anvil Lane")
    encounters.start(referee, uuid4(), brawl.pk)
    dice = RandomDice(1)
    with patch.object(play, "server_dice", lambda: dice):
        for _ in range(12):
            table = Table.of(referee, brawl.pk)
            move = table.encounter.move
            if due := next((each for each in table.due if each.choices), None):
                play.settle(referee, uuid4(), brawl.pk, move, due.key, 0)
            else:
                play.end_move(referee, uuid4(), brawl.pk, move)
    campaign.refresh_from_db()
    return campaign
