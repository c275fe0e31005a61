"""States of play in which rows are timed. Each follows from another, and is rolled back once its rows are done."""

import random
from collections.abc import Callable
from typing import NamedTuple
from unittest.mock import patch
from uuid import uuid4

from characters.models import Character
from encounters import services as encounters
from encounters.adventures import services as adventures
from encounters.adventures.unrefereed import hand_over
from encounters.foes.briefing import give_orders
from encounters.play import figures, services
from encounters.play.offers import actions_for
from encounters.play.orders import Order
from encounters.playtest import services as playtests
from encounters.post.services import set_pace
from encounters.rehearsal import services as rehearsals
from encounters.state.table import Table
from rules.dice.sources import RandomDice
from rules.engine.actions import FigureAction
from rules.morval.melee.actions import Engage, Fight
from tests import factories
from tests.campaigns.jobs.running import run_tasks
from tests.encounters.chance import legal_order
from tests.encounters.post.posting import leave_orders
from tests.encounters.secrecy.stages import STAGES, set_among_things
from tests.state import fresh, last_entry

LEISURELY = {"learn", "design"}  # actions that no fight has time for
TRIES = 30  # at something that depends on chance, such as answers that the rules accept


class Situation(NamedTuple):
    set_up: Callable  # is given a copy of the world, to which it may add
    follows: "Situation | None"


def after(earlier):
    return lambda set_up: Situation(set_up, earlier)


def seeded_dice(seed):
    dice = RandomDice(seed)
    return patch.object(services, "server_dice", lambda: dice)


def exchange_blows(by, encounter, pairs):
    """An action for each pair of figures. In Morval Earth every other pair only engages, so that its melee is due."""
    for index, (one, other) in enumerate(pairs):
        if by.campaign.ruleset_key == "morval":
            command = (Fight if index % 2 else Engage)(actor=str(one.character_id), targets=(str(other.character_id),))
            services.act(by, uuid4(), encounter.pk, lambda *_, command=command: Order(command))
        else:
            table = Table.of(by, encounter.pk)
            due = next(each for each in table.due if each.choices)
            services.settle(by, uuid4(), encounter.pk, table.encounter.move, due.key, 0)


@after(None)
def in_camp(w):
    """The world as it was generated."""


@after(in_camp)
def rehearsed(w):
    with patch.object(rehearsals, "FIGHTS", 1), patch.object(playtests, "RUNS", 1):
        table = Table.of(w.by, w.encounter.pk)
        rehearsals.rehearse(w.by, uuid4(), table, str(w.our_side.pk), None, w.seed)
        run_tasks()
        w.rehearsal = w.encounter.rehearsals.get(state="done")
        route = list(w.board.places.all()[:2])
        x, y = route[-1].pin
        for index, row in enumerate(w.board.figures.reverse()[:8]):  # so that there is a fight
            w.board.figures.filter(pk=row.pk).update(at=[x - 0.9 + index % 3 * 0.9, y - 0.9 + index // 3 * 0.9])
        for seed in range(w.seed, w.seed + TRIES):  # only a run in which someone is hurt has a map of where
            w.board.rehearsals.all().delete()
            playtests.playtest(w.by, uuid4(), w.adventure, route, seed)
            run_tasks()
            w.playtest = w.board.rehearsals.get(state="done")
            if w.referee.get("playtest-heat", w.adventure, w.playtest, w.board).status == 200:
                break


@after(in_camp)
def balanced(w):
    """Only a duel is balanced, since a curve takes many fights and Use this number reads only one of its points."""
    w.duel = factories.EncounterFactory(by=w.by)
    for side in w.duel.sides.all():
        factories.add_figures(w.by, w.duel, w.types[0], side=side)
    with patch.object(rehearsals, "FIGHTS", 2), patch.object(rehearsals, "MAX_FOES", 3):
        w.referee.post("rehearse", w.duel)
        run_tasks()
        w.referee.get("rehearsal", w.duel).form("per_cent").send()
        run_tasks()
    w.curve = w.duel.rehearsals.get(kind="balance", state="done")


@after(in_camp)
def fighting(w):
    encounters.start(w.by, uuid4(), w.encounter.pk)
    give_orders(w.by, uuid4(), w.encounter.pk, f"side:{w.their_side.pk}", {"duty": "advance"})
    leave_orders(w.player, w.hero)
    exchange_blows(w.by, w.encounter, w.pairs[-len(w.many(4)) :])
    w.entry = last_entry(place=w.encounter.pk, chained=True)
    w.due = next(each.key for each in Table.of(w.by, w.encounter.pk).due if each.choices)


@after(fighting)
def by_post(w):
    set_pace(w.by, uuid4(), w.encounter.pk, None, by_post=True, wait_minutes=60, goes_on=False)


@after(fighting)
def afterwards(w):
    """Half of the foes lie dead."""
    dead = {"morval": {"harm": "dead"}, "mythus": {"fate": "dead"}}[w.campaign.ruleset_key]
    Character.objects.filter(pk__in=[foe.character_id for _, foe in w.pairs[1::2]]).update(status=dead)
    encounters.finish(w.by, uuid4(), w.encounter.pk)


@after(in_camp)
def exploring(w):
    adventures.start(w.by, uuid4(), w.adventure.pk)


@after(exploring)
def with_no_referee(w):
    hand_over(w.by, uuid4(), w.adventure.pk, blind=False, group_may_undo=True)


@after(in_camp)
def on_stage(w):
    """A fight in which every action has its occasion.

    The orders are made up before the crowd arrives, so that they are the same at both sizes.
    """
    stage = _cast_the_stage(w)
    w.stage = factories.EncounterFactory(by=w.by, party=stage.hero.party)
    ours, theirs = w.stage.sides.all()
    allies = factories.add_side(w.by, w.stage, "Allies")
    figures.save_side(w.by, uuid4(), w.stage.pk, allies.pk, {"allies": [str(theirs.pk)]})
    for each in stage.company:
        factories.add_figures(w.by, w.stage, each, side=allies if each in stage.beaten else theirs)
    w.referee.post("board", w.stage, width=60, height=40)
    set_among_things(w.referee, w.stage, stage.company[-1])
    factories.start(w.by, w.stage)
    _make_up_orders(w, stage, w.campaign.ruleset.play.actions.keys() - LEISURELY)

    crowd = (len(w.many(20)) - w.stage.figures.count()) // 2
    for side, centre in ((ours, (35, 20)), (theirs, (50, 20))):
        newcomers = w.add_extras(w.stage, side, crowd)
        for index, row in enumerate(newcomers):
            row.at = [centre[0] - 5 + index % 10, centre[1] - 5 + index // 10]
        w.stage.figures.bulk_update(newcomers, ["at"])


@after(in_camp)
def at_leisure(w):
    """The same cast between fights, where the campaign's other characters are the crowd."""
    stage = _cast_the_stage(w)
    w.stage = Table.of(w.by, w.standing_table.pk).encounter
    _make_up_orders(w, stage, LEISURELY)


def _cast_the_stage(w):
    party = factories.PartyFactory(campaign=w.campaign, open_to_players=True)
    return STAGES[w.campaign.ruleset_key](w.campaign, w.referee, w.player, party)


def _make_up_orders(w, stage, keys):
    stage.give_occasions(w.stage)
    table, cast = Table.of(fresh(w.by), w.stage.pk), [str(each.pk) for each in (stage.hero, *stage.company)]
    w.orders = {key: _make_up_order(w, table, cast, key, stage.answers.get(key)) for key in keys}


def _make_up_order(w, table, cast, key, answers):
    """What the panel would post, or None."""
    chance, action = random.Random(f"{w.seed} {key}"), table.ruleset.play.actions[key]
    actors = cast if issubclass(action, FigureAction) else [None]
    for actor in [each for each in actors if actions_for(w.by, table, each, key=key)] * TRIES:
        if made := legal_order(chance, w.by, table, action, actor, answers):
            return dict(made[2].lists())
    return None
