"""The campaigns that are saved for a release: one for each rule set, each left in the middle of a fight."""

from unittest.mock import patch
from uuid import UUID, uuid4

from campaigns.log import talk
from campaigns.log.undoing import undo
from campaigns.pictures.cutting import cut_map
from campaigns.pictures.services import store_picture
from characters.belongings.services import change_kit, change_purse
from characters.cards.services import edit_card
from characters.market.baskets import Basket
from characters.market.deals import open_deal
from characters.market.hiring import hire
from encounters import services as encounters
from encounters.board import doors, moving
from encounters.board import services as board
from encounters.board.laying import lay
from encounters.play import real_dice
from encounters.play import services as play
from encounters.play.figures import change_figure
from encounters.play.orders import Order
from encounters.play.overruling import NewVerdict
from encounters.state.table import Table
from morval_site.sample.ford import build_ford
from morval_site.sample.tora import build_tora
from rules.dice.sources import RandomDice
from rules.engine.resolve import resolve
from tests.campaigns.journal.writing import illustrated_page, png
from tests.encounters.play.test_random_play import Game


class Sitting:
    """Plays an encounter as its referee, calling figures by their names."""

    def __init__(self, referee, encounter):
        self.referee, self.place = referee, encounter.pk
        self.ids = {figure.name: figure.id for figure in self.table.scene.figures.values()}

    @property
    def table(self):
        self.referee.campaign.refresh_from_db()
        return Table.of(self.referee, self.place)

    def command(self, action, actor, **values):
        return self.table.ruleset.play.actions[action](actor=self.ids[actor], **values)

    def act(self, action, actor, *, until=lambda scene: True, typed=False, secret=False, **values):
        """The dice are the first that leave a scene which `until` accepts."""
        command, scene = self.command(action, actor, **values), self.table.scene
        seed = next(seed for seed in range(3000) if until(resolve(command, scene, RandomDice(seed)).scene))
        with patch.object(play, "server_dice", lambda: RandomDice(seed)):
            return play.act(self.referee, uuid4(), self.place, lambda *_: Order(command, secret, typed))

    def act_together(self, *commands):
        key = uuid4()
        orders = [Order(command) for command in commands]
        assert not play.act_together(self.referee, key, self.place, lambda *_: orders)

    def end_move(self):
        play.end_move(self.referee, uuid4(), self.place, self.table.encounter.move)

    def type_one_die(self, value):
        [throw] = self.table.unfinished_throws
        assert not play.give_die(self.referee, uuid4(), self.place, throw.pk, real_dice.step_of(throw), value)


def morval_campaign(referee_user, player_user):
    campaign = build_ford(referee_user, player_user)
    referee, player = (campaign.members.get(user=each) for each in (referee_user, player_user))
    ford, gaol = (campaign.encounters.get(name=name) for name in ("Ambush at the Ford", "The Sunken Gaol"))
    game = Game(1, ford, referee, player)
    game.began = campaign.entries.latest("id").pk
    for _ in range(12):
        game.step()
    encounters.finish(referee, uuid4(), ford.pk)

    will, (odo, inn) = campaign.characters.get(name="Wide Will"), campaign.merchants.all()
    illustrated_page(referee)
    change_purse(referee, uuid4(), will.pk, 2000, "the reeve's thanks")
    hire(player, uuid4(), inn.pk, will.pk, kind="Soldier", name="Hob", purse="own", quoted=280)
    open_deal(player, uuid4(), odo.pk, will.pk, Basket({"Torch": 2}))
    lay(referee, uuid4(), gaol.pk, 28, None, store_picture(referee.campaign, cut_map(png())).pk)
    encounters.start(referee, uuid4(), gaol.pk)
    _in_the_gaol(Sitting(referee, gaol), player)
    change_kit(player, uuid4(), will.pk, "Rope", 1)
    edit_card(player, uuid4(), will.pk, {"tr": (will.card["tr"], will.card["tr"] + 1)})
    return campaign


def _in_the_gaol(at, player):
    referee, ids = at.referee, at.ids
    knight, will, bandit, gaoler = (ids[each] for each in ("Sir Hardasbras", "Wide Will", "Bandit", "Gaoler"))
    board.draw(referee, uuid4(), at.place, "inner_wall", [(22, 2), (22, 5)], "Secret way to the vault")
    change_figure(referee, uuid4(), at.place, UUID(ids["Hedge wizard"]), "hide")
    moving.move(referee, uuid4(), at.place, moving.Drag(knight, (8.4, 8), start=at.table.scene[knight].at, move=1))
    door = next(each for each in at.table.board.features if each.name == "Gaol door")
    for opening in (False, True):
        doors.work(referee, uuid4(), at.place, UUID(door.id), opening=opening)
    at.act("cast", "Madame Miste", spell="control_palantyte", thing="the reeve's glass",
           until=lambda scene: scene[ids["Madame Miste"]].status.effects)  # fmt: skip
    at.end_move()
    at.act("give_dose", "Wide Will", kind="soporific", strength=1)
    at.act_together(*(at.command("plain_throw", each, needs=5) for each in ("Sir Hardasbras", "Gaoler", "Bandit")))
    [thrown] = at.act("plain_throw", "Wide Will", needs=5, task="to keep his feet")
    ruling = thrown.data["rulings"][0]
    other = NewVerdict(0, 1 - ruling["among"].index(ruling["verdict"]))
    play.overrule(referee, uuid4(), thrown.uuid, thrown.uuid, other)
    at.act("fight", "Wide Will", targets=(bandit,), off_board=True, until=_bandit_drops_his_weapon(bandit))
    at.act("set_status", "Sir Hardasbras", add="dazzled", clock="moves", time=3)
    at.act("set_status", "Madame Miste", add="soothed", clock="hours", time=2)
    at.act("set_status", "Gaoler", fear="terrified")
    at.act("set_status", "Giant rat A", morale="routed")
    [mistake] = at.act("set_status", "Gaoler", fatigue=2, secret=True)
    undo(referee, uuid4(), mistake.uuid, mistake.uuid)
    talk.say(player, uuid4(), at.place, "/w referee I palm the key")
    at.act("fight", "Sir Hardasbras", targets=(gaoler,), off_board=True, typed=True)
    at.type_one_die(7)
    assert at.table.scene[will].status.doses


def _bandit_drops_his_weapon(bandit):
    return lambda scene: any(each.condition == "dropped_weapon" for each in scene[bandit].status.effects)


def mythus_campaign(referee_user, player_user):
    campaign = build_tora(referee_user, player_user)
    referee, player = (campaign.members.get(user=each) for each in (referee_user, player_user))
    brawl, ilse = campaign.encounters.get(name="Brawl in Anvil Lane"), campaign.characters.get(name="Ilse Marrow")
    encounters.start(referee, uuid4(), brawl.pk)
    at = Sitting(referee, brawl)
    second = at.ids["Watchman 2"]
    for _ in range(4):
        due = next(each for each in at.table.due if each.choices)
        play.settle(referee, uuid4(), brawl.pk, 1, due.key, 0)
    at.end_move()
    at.act("act", "Ilse Marrow", using="grab", target=second, until=lambda scene: scene[second].stance.held)
    at.act("set_status", "Watchman 1", delay=12)
    change_kit(player, uuid4(), ilse.pk, "Rope", 1)
    at.act("check", "Brannoc", skill=at.table.scene[at.ids["Brannoc"]].card.skills[0].name, typed=True)
    return campaign


def saved_campaigns(referee_user, player_user):
    dice = RandomDice(1)
    with patch.object(play, "server_dice", lambda: dice):
        campaigns = [make(referee_user, player_user) for make in (morval_campaign, mythus_campaign)]
    for campaign in campaigns:
        campaign.refresh_from_db()
    return campaigns
