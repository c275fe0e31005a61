"""The order of a move: what is owed, then moves, shots and spells, then two rounds of melee, with morale between."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from rules.engine.actions import Due
from rules.interface.autopilot import Decision
from rules.morval.board.dues import DEEP, gas_due, jumps_due, traps_due, water_due
from rules.morval.figure.engagement import LineUp, engagements
from rules.morval.hazards.water import floundering_due
from rules.morval.melee.actions import Engage, Fight
from rules.morval.nerve.monsters import terror_due
from rules.morval.nerve.morale import morale_due
from rules.morval.nerve.rout import rallies_due, surrenders_due
from rules.morval.tactics.closing import change_of_aim, change_of_weapon
from rules.morval.tactics.ground import is_spent
from rules.morval.tactics.tempers import NERVES
from rules.morval.terms import ROUNDS_A_MOVE, Figure, Scene
from rules.tactics.fighting import IN_THE_FIGHT
from rules.tactics.playing import Move


def owed(scene: Scene, figure: Figure) -> Iterator[Due]:
    """Yield the throws that a figure must make before it goes on. Few owe any, and only likely ones are looked for."""
    stance, board = figure.stance, scene.board
    finders = []
    if stance.morale.state == "routed":
        finders.append(rallies_due)
    if figure.status.effects:
        finders.append(floundering_due)
    if stance.crossings:
        finders.append(jumps_due)
    if board and board.areas and (stance.owed or any(map(board.of_kind, DEEP))):
        finders.append(water_due)
    if stance.owed:
        finders += [traps_due, _terror_due]
    if scene.ground.areas:
        finders.append(gas_due)
    for find in finders:
        yield from (due for due in find(scene) if figure.id in due.about)


def _terror_due(scene: Scene) -> Iterator[Due]:
    """Yield the tests against terror, each under a key of its own: one source may call for several in a move."""
    for due in terror_due(scene):
        yield replace(due, key=" ".join(due.about), routine=due.routine or not scene.board)


def play(move: Move) -> Iterator[Decision]:
    """Yield the steps of one move. Everyone closes before any round is thrown, so that they can gang up."""
    yield from move.settle(_terror_due)
    yield from _test_morale(move)
    yield from _everyone_acts(move)
    yield from move.settle(_terror_due)
    yield from _test_morale(move)
    for number in range(1, ROUNDS_A_MOVE + 1):
        before = move.scene
        if number > 1:
            yield from _fight_on(move)
        fights = [each for each in engagements(move.scene) if not move.figure_ids.keys().isdisjoint(each.everyone)]
        for fight in fights:
            if fight.round(move.scene) == number:
                yield from _fight_round(move, fight, number)
        if _has_anyone_been_struck(before, move.scene):
            yield from _test_morale(move)


def _everyone_acts(move: Move) -> Iterator[Decision]:
    """Yield everyone's move, shot or spell. Those who wait for a foe choose again if a melee has begun since."""
    waiting: list[tuple[Decision, int]] = []
    melees = 0
    for figure_id in move.order():
        for decision in _acts(move, figure_id):
            if decision.command is None and decision.target and not move.scene[figure_id].stance.foes:
                waiting.append((decision, melees))
            else:
                melees += isinstance(decision.command, Engage)
                yield decision
    for decision, melees_then in waiting:
        yield from _acts(move, decision.figure) if melees > melees_then else [decision]


def _acts(move: Move, figure_id: str) -> Iterable[Decision]:
    figure = move.scene.figures.get(figure_id)
    if figure is None or move.fighting.footing(move.scene, figure) == "down":  # it has been shot in this move
        return ()
    return _rest(move, figure_id) or move.act(figure_id)


def _rest(move: Move, figure_id: str) -> list[Decision]:
    """Return the rest of one who is tired and knows of no foe. With a foe about, resting is one option among others."""
    figure: Figure = move.scene[figure_id]
    if figure.status.fatigue < figure.card.tired or figure.stance.moved or figure.stance.acted:
        return []
    view = move.view(figure_id)
    is_canny = NERVES[move.fighting.temper(figure, view.rules)].is_canny
    is_free = view.footing(figure) == "able" and figure.brief.duty not in ("withdraw", "go") and not figure.asleep
    if not is_free or view.foes(figure) or not (is_canny or is_spent(figure, view.rules)):
        return []
    return [Decision(figure_id, "rests, being tired")]


def _fight_on(move: Move) -> Iterator[Decision]:
    """Let those whom the first round left free turn on a foe that they touch."""
    for figure_id in move.figure_ids:
        figure = move.scene.figures.get(figure_id)
        if not (figure and figure.stance.rounds == 1) or figure.stance.foes:
            continue
        if move.fighting.footing(move.scene, figure) == "able" and _touches_a_foe(move, figure):
            yield from (each for each in move.act(figure_id) if each.command)


def _touches_a_foe(move: Move, figure: Figure) -> bool:
    scene, fighting = move.scene, move.fighting
    others = (each for each in scene.figures.values() if each.side != figure.side)
    near = (each for each in others if fighting.senses.are_touching(figure, each))
    return any(fighting.footing(scene, each) in IN_THE_FIGHT for each in near)


def _fight_round(move: Move, fight: LineUp, number: int) -> Iterator[Decision]:
    """Yield any change of weapon or aim in a melee, and then its round."""
    ours = [each for each in fight.everyone if each in move.figure_ids]
    for figure_id in ours:
        stance = move.scene[figure_id].stance
        if number == 1 or stance.fresh:
            for change in (change_of_weapon, change_of_aim):
                if decision := move.recall((change, figure_id), partial(change, move, figure_id)):
                    yield decision
    actor = ours[0]
    command = Fight(actor=actor, targets=fight.group if actor == fight.lone else (fight.lone,))
    if move.is_possible(command):
        yield Decision(actor, f"fights round {number}: {fight.describe(move.scene)}", command, command.targets[0])


def _has_anyone_been_struck(before: Scene, after: Scene) -> bool:
    was = before.figures
    return any(key not in was or each.status is not was[key].status for key, each in after.figures.items())


def _test_morale(move: Move) -> Iterator[Decision]:
    """Yield the tests of morale that are owed, and the taking of those who surrender to these figures.

    Their foes' tests are thrown too, since the next round must wait for them.
    """

    def tests(scene: Scene) -> list[Due]:
        dues = move.recall("morale", lambda: list(morale_due(scene)))
        return [replace(due, about=tuple(move.figure_ids)) for due in dues]

    yield from move.settle(tests)
    scene: Scene = move.scene
    if not any(each.stance.morale.state == "surrendered" for each in scene.figures.values()):
        return
    for due in list(surrenders_due(scene)):
        side = scene[due.about[0]].side
        captors = [each for each in scene.figures.values() if scene.are_foes(side, each.side)]
        captors = [each for each in captors if move.fighting.footing(scene, each) == "able"]
        if captors and all(each.id in move.figure_ids for each in captors):
            yield Decision("", due.text, due.choices[0].command)
