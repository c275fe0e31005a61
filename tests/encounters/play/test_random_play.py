"""Long games of random legal actions, undos and redos, through the services and the database."""

import copy
import random
from collections import Counter
from contextlib import suppress
from uuid import uuid4

import msgspec
import pytest
from msgspec.structs import replace

from campaigns.caching import Cache
from campaigns.house.services import amend_rules
from campaigns.log import undoing
from campaigns.log.reading import show_all
from campaigns.models import Campaign, Entry
from encounters.models import State, UnfinishedThrow
from encounters.play import real_dice, services
from encounters.play.due import digest, due_for
from encounters.play.figures import change_figure
from encounters.play.orders import Order
from encounters.play.overruling import NewFace, NewVerdict
from encounters.play.resolving_again import action_of, faces_of, rulings_of
from encounters.state.following import scratch_table
from encounters.state.table import Table
from encounters.table.outlook import odds_for, outlook_for
from encounters.table.showing import regions
from rules.dice.sources import KeptDice, RandomDice, TypedDice
from rules.engine.explain import Throw
from rules.engine.resolve import odds, resolve
from rules.morval.figure.engagement import MAX_FOES_AGAINST_ONE, is_out_of_the_fight
from rules.morval.melee.actions import Fight
from rules.morval.terms import ROUNDS_A_MOVE
from tests.encounters.chance import choices, legal_order
from tests.state import game_state

SEEDS = range(4)
STEPS = 260


class Game:
    def __init__(self, seed, encounter, referee, player):
        self.rng, self.place, self.referee, self.player = random.Random(seed), encounter.pk, referee, player
        self.table, self.left_standing = None, 0

    def look(self):
        self.referee.campaign = self.player.campaign = Campaign.objects.get(pk=self.referee.campaign_id)
        return Table.of(self.referee, self.place)

    def step(self):
        steps = {self.act: 30, self.settle: 3, self.end_move: 3, self.undo: 5, self.overrule: 2, self.arrange: 2}
        return self.rng.choices(list(steps), list(steps.values()))[0]() or []

    def act(self):
        def read(member, table):
            self.table, rng, offered = table, self.rng, choices(member, table)
            for _ in range(60 if offered else 0):
                # By action first, so that the rare ones get their share.
                wanted = rng.choice([*dict.fromkeys(action.key for action, _ in offered), *["cast", "fight"] * 3])
                able = [each for each in offered if each[0].key == wanted]
                if able and (made := legal_order(rng, member, table, *rng.choice(able))):
                    if isinstance(command := made[1].command, Fight):
                        assert odds_for(table.campaign, command, table.scene) == odds(command, table.scene)
                    if not member.is_referee:
                        assert_no_hidden_figure(table, member, f"{made[2]} {outlook_for(member, table, command)}")
                    return replace(made[1], typed=member.is_referee and rng.random() < 0.1)
            raise NothingToDo

        by = self.player if self.rng.random() < 0.2 else self.referee
        with suppress(NothingToDo):
            return services.act(by, uuid4(), self.place, read) or self.type_dice()

    def type_dice(self):
        for answer in (None, None, None, "one", None, "rest"):
            throw = UnfinishedThrow.objects.get()
            answer = answer or self.rng.choice(real_dice.next_die(throw).faces)
            if entries := services.give_die(
                self.referee, uuid4(), self.place, throw.pk, real_dice.step_of(throw), answer
            ):
                return entries
        raise AssertionError("the throw was never finished")

    def end_move(self):
        return services.act(self.referee, uuid4(), self.place, lambda _, table: Order(table.ruleset.play.end_move()))

    def settle(self):
        table = self.look()
        due = due_for(self.referee, table)
        assert_no_hidden_figure(
            table, self.player, "".join(map(str, regions(self.player, self.place, Cache()).values()))
        )
        if not (open_ := [each for each in due if each.choices]):
            return None
        if self.rng.random() < 0.3:
            return services.settle_all(self.referee, uuid4(), self.place, digest(table, due))
        item = self.rng.choice(open_)
        choice = self.rng.randrange(len(item.choices))
        return services.settle(self.referee, uuid4(), self.place, table.encounter.move, item.key, choice)

    def standing(self):
        entries = Entry.objects.filter(place=self.place, chained=True, undone=False, id__gt=self.began)
        return list(entries.order_by("-id")[:8])

    def undo(self):
        if not (standing := self.standing()):
            return None
        return self.perhaps_redone(undoing.undo, self.rng.choice(standing).uuid, standing[0].uuid)

    def overrule(self):
        standing = self.standing()
        words = [
            (entry.uuid, standing[0].uuid, NewVerdict(index, choice))
            for entry in standing
            for index, ruling in enumerate(entry.data.get("rulings", ()))
            for choice, verdict in enumerate(ruling["among"])
            if verdict != ruling["verdict"]
        ]
        words += [
            (entry.uuid, standing[0].uuid, NewFace(index, value))
            for entry in standing
            for index, face in enumerate(faces_of(entry))
            if (value := self.rng.choice(face.die.faces)) != face.value
        ]
        return words and self.perhaps_redone(services.overrule, *self.rng.choice(words))

    def perhaps_redone(self, take_back, entry_id, *more):
        """Whatever is taken from the middle, a redo leaves the game and the standing entries as they were."""
        before = (game_state(), self.standing()) if self.rng.random() < 0.4 else None
        entries = take_back(self.referee, uuid4(), entry_id, *more)
        passed_over = Entry.objects.filter(id__gt=Entry.objects.get(uuid=entry_id).pk, id__lt=entries[0].pk)
        self.left_standing += passed_over.filter(chained=True, undone=False).count()
        if before:
            entries += undoing.redo(self.referee, uuid4(), undoing.redoable_undo(self.place).uuid)
            assert (game_state(), self.standing()) == before
        return entries

    def arrange(self):
        table = self.look()
        steps = ["hide", "show", "reveal_card", "conceal_card"]
        steps += ["remove", "rejoin", "rejoin", "rejoin", "lead"] * (table.encounter.state == State.RUNNING)
        row, step = self.rng.choice(list(table.rows.values())), self.rng.choice(steps)
        if step != "remove" or str(row.character_id) in table.figures:
            return change_figure(self.referee, uuid4(), self.place, row.character_id, step)
        return None


class NothingToDo(Exception):
    pass


def assert_no_hidden_figure(table, player, text):
    for figure in table.scene.figures.values():
        if figure.hidden and table.rows[figure.id].character.controller_id != player.pk:
            assert figure.id not in text
            assert figure.name not in text


def assert_possible(scene):
    for figure in scene.figures.values():
        card, status, stance = figure.card, figure.status, figure.stance
        assert 0 <= status.fatigue <= card.collapsed
        assert 0 <= status.mpu_spent <= card.mpu_max
        assert 0 <= stance.rounds <= ROUNDS_A_MOVE
        assert status.harm == "dead" or (status.wounds > 0) == (status.harm != "unhurt")
        assert status.harm != "unhurt" or not status.bandaged
        assert stance.morale.moves >= 0
        assert all(count > 0 for count in figure.kit.values())
        assert len({(each.condition, each.clock) for each in status.effects}) == len(status.effects)
        assert all(each.condition in scene.rules.conditions for each in status.effects)
        assert all(each.clock == "lasting" or each.left > 0 for each in (*status.effects, *scene.ground.areas))
        assert len(stance.foes) <= MAX_FOES_AGAINST_ONE
        assert not (stance.foes and (figure.hidden or is_out_of_the_fight(scene, figure)))
        assert len(stance.foes) < 2 or all(scene[foe].stance.foes == (figure.id,) for foe in stance.foes)


def replay(state, entries):
    """Written apart from the product's own `apply`, so that each checks the other."""
    for change in (change for entry in entries for change in entry.changes):
        store, subject, field = change["store"], change["subject"], change["field"]
        if store == "datedevent":  # a Double Crop's, whose row is no part of the table
            continue
        if store == "kit":
            state["kit"][subject, field] = state["kit"].get((subject, field), 0) + change["amount"]
            state["kit"] = {place: count for place, count in state["kit"].items() if count}
            continue
        *column, key = field.split(".")
        holder = state[store][subject][column[0]] if column else state[store][subject]
        holder[key] = copy.deepcopy(changed(holder[key], change["before"], change["after"]))


def changed(held, before, after):
    """Only in a list of things with ids, such as obstacles, may other things have been changed since."""
    if held == before:
        return after
    now, old, new = ({each["id"]: each for each in things} for things in (held, before, after))
    for each in (each for each in old | new if old.get(each) != new.get(each)):
        assert now.get(each) == old.get(each)
    result = [new.get(each) if old.get(each) != new.get(each) else thing for each, thing in now.items()]
    result = [each for each in result if each]
    for index, thing in enumerate(after):
        if thing["id"] not in old:
            result.insert(index, thing)
    return result


def assert_what_stands_could_have_been_played(game, at_first):
    """However much was taken from the middle, the rest leads from the start to here, and each action still holds."""
    standing = Entry.objects.filter(place=game.place, chained=True, undone=False, id__gt=game.began).order_by("id")
    replay(at_first, standing)
    assert at_first == game_state()

    then = scratch_table(game.look().encounter, with_bystanders=True)
    then.wind_back(standing)
    for entry in standing:
        action = action_of(entry, then.table.ruleset)
        if action and undoing.OVERRULES not in entry.data:  # such a throw was made at an earlier place in the log
            command, scene = msgspec.convert(entry.data["command"], action), then.table.scene_for(action)
            play = resolve(command, scene, KeptDice(faces_of(entry), TypedDice()))
            totals = [each.total for each in play.details if isinstance(each, Throw)]
            assert totals == [each["total"] for each in entry.story["lines"] if "total" in each]
            assert [each.verdict for each in play.rulings] == [each.verdict for each in rulings_of(entry)]
        then.follow(undoing.changes_of(entry))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_start_and_the_log_always_add_up_to_a_possible_state(stage, referee, player, campaign, seed, monkeypatch):
    game, dice = Game(seed, stage, referee.member, player.member), RandomDice(seed)
    monkeypatch.setattr(services, "server_dice", lambda: dice)
    options = {key: game.rng.choice(list(option.choices)) for key, option in campaign.rules.options.items()}
    amend_rules(referee.member, uuid4(), "options", "", options)
    state, game.began, kinds = game_state(), Entry.objects.latest("id").pk, Counter()
    at_first = game_state()

    for step in range(STEPS):
        entries = game.step()
        replay(state, entries)
        kinds.update(entry.kind for entry in entries)
        assert len(show_all(referee.member, entries)) == len(entries)
        show_all(player.member, entries)
        if game.table:
            assert_possible(game.table.scene)
        if step % 10 == 9:
            assert state == game_state()

    assert kinds.total() > STEPS * 0.85
    assert len(kinds) > 30
    assert kinds["undo"] > 10
    assert game.left_standing > 10
    assert_what_stands_could_have_been_played(game, at_first)
