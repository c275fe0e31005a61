"""Who is locked in melee with whom. An engagement is one figure against one to four, and lasts until it is broken."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.explain import roll_call
from rules.morval.figure.condition import is_helpless
from rules.morval.state.status import Stance
from rules.morval.terms import Figure, Play, Scene
from rules.refusal import Refusal

MAX_FOES_AGAINST_ONE = 4
WITHDRAWN = ("retreating", "routed", "fled")


class LineUp(Struct, frozen=True):
    """Who is in one melee: a lone figure against a group of one to four."""

    lone: str
    group: tuple[str, ...]

    @property
    def everyone(self) -> tuple[str, ...]:
        return (*self.group, self.lone)

    def round(self, scene: Scene) -> int:
        """Return the round to be fought next. A latecomer falls in with the others, and the helpless do not count."""
        figures = (scene[each] for each in self.everyone)
        fought = [
            figure.stance.rounds for figure in figures if figure.stance.rounds and not is_helpless(figure, scene.rules)
        ]
        return max(fought, default=0) + 1

    def describe(self, scene: Scene) -> str:
        return f"{roll_call([scene[each].name for each in self.group])} against {scene[self.lone].name}"


def line_up(scene: Scene, actor: str, targets: Sequence[str], allies: Sequence[str] = ()) -> LineUp:
    """Return the melee that results when the actor and allies take on the targets, with those already in it."""
    if not targets:
        raise Refusal("Choose whom to fight.", "targets")
    if {actor, *allies} & set(targets):
        raise Refusal("A figure cannot fight on both sides of a melee.", "targets")
    if len(targets) > 1 and allies:
        raise Refusal("A melee is one figure against up to four. Split this into separate fights.", "targets")
    own_foes = _exclusive_foes(scene, actor)
    if len(targets) > 1 or (not allies and set(own_foes) - set(targets)):
        lone, group = actor, {*own_foes, *targets}
    else:
        lone, group = targets[0], {actor, *allies, *_exclusive_foes(scene, targets[0])}
    if len(group) > MAX_FOES_AGAINST_ONE:
        raise Refusal(f"No more than four can fight {scene[lone].name} at once.", "targets")
    return LineUp(scene[lone].id, _in_order(scene, group))


def engagements(scene: Scene) -> Iterator[LineUp]:
    """Yield each melee that is in progress, once."""
    seen: set[str] = set()
    for figure in scene.figures.values():
        if figure.id in seen or not figure.stance.foes:
            continue
        foes = _exclusive_foes(scene, figure.id)
        seen.update(foes)
        if len(foes) == 1:
            yield LineUp(foes[0], (figure.id,))
        elif foes:
            yield LineUp(figure.id, _in_order(scene, set(foes)))


def engage(play: Play, fight: LineUp) -> None:
    """Lock the line-up together, taking its members out of any other engagement."""
    for figure_id in fight.everyone:
        foes = fight.group if figure_id == fight.lone else (fight.lone,)
        if play[figure_id].stance.foes == foes:
            continue
        if not set(play[figure_id].stance.foes) & set(foes):
            disengage(play, figure_id)
        stance = play[figure_id].stance
        if stance.foes != foes:
            for old in stance.foes:
                if old not in foes:
                    _release(play, old, figure_id)
            play.set_stance(figure_id, foes=foes, fresh=stance.fresh or meets_afresh(play.scene, play[figure_id], foes))


def meets_afresh(scene: Scene, figure: Figure, foes: Sequence[str]) -> bool:
    """Whether a round against these foes would be a first round. The same foe needs a whole move out of contact."""
    recent = {foe for foe, move in figure.stance.recent_foes if move >= scene.move - 1}
    return recent.union(figure.stance.foes).isdisjoint(foes)


def disengage(play: Play, figure_id: str) -> None:
    """Take the figure out of its melee."""
    for foe in play[figure_id].stance.foes:
        _release(play, foe, figure_id)
        _release(play, figure_id, foe)


def disengage_the_fallen(play: Play) -> None:
    """End the engagements of those whom this action left helpless or sent running."""
    for figure_id in list(play.touched):
        figure = play[figure_id]
        if figure.stance.foes and is_out_of_the_fight(play.scene, figure):
            disengage(play, figure_id)


def without_melee(stance: Stance) -> Stance:
    """Return the stance of a figure that is no longer in melee."""
    return replace(stance, foes=(), fresh=False, circumstances=())


def mend_engagements(scene: Scene) -> Scene:
    """Keep only the engagements that both parties are still in: one may have left the table or been hidden."""
    figures = dict(scene.figures)
    for figure in scene.figures.values():
        stance = figure.stance
        foes = stance.foes
        for foe in stance.foes:
            if foe not in figures or figure.id not in scene.figures[foe].stance.foes:
                foes = tuple(each for each in foes if each != foe)
        if foes is not stance.foes:
            figures[figure.id] = replace(figure, stance=replace(stance, foes=foes) if foes else without_melee(stance))
        if figure.status.kept and not foes:
            kept = tuple(each for each in figure.status.kept if each.span != "melee")
            figures[figure.id] = replace(figures[figure.id], status=replace(figure.status, kept=kept))
    return replace(scene, figures=figures)


def is_out_of_the_fight(scene: Scene, figure: Figure) -> bool:
    """Whether the figure is retreating, running, bolting or helpless."""
    stance = figure.stance
    bolting = stance.fear == "stampeding" or (figure.status.mounted and stance.mount.fear == "stampeding")
    return stance.morale.state in WITHDRAWN or bolting or is_helpless(figure, scene.rules)


def _exclusive_foes(scene: Scene, figure_id: str) -> tuple[str, ...]:
    """Return the figure's foes, if it is the lone figure of its engagement or one of a pair."""
    foes = scene[figure_id].stance.foes
    return foes if all(scene[foe].stance.foes == (figure_id,) for foe in foes) else ()


def _in_order(scene: Scene, ids: set[str]) -> tuple[str, ...]:
    """Return these ids in the order of the scene's figures, refusing any that is not in the scene."""
    present = {scene[each].id for each in ids}
    return tuple(present) if len(present) == 1 else tuple(each for each in scene.figures if each in present)


def _release(play: Play, figure_id: str, foe: str) -> None:
    """Take one foe off the figure's list and, if they have fought, remember when they parted."""
    stance = play[figure_id].stance
    if not stance.fresh and "dead" not in (play[figure_id].status.harm, play[foe].status.harm):
        others = (each for each in stance.recent_foes if each[0] != foe)
        play.set_stance(figure_id, recent_foes=(*others, (foe, play.scene.move)))
    foes = tuple(each for each in stance.foes if each != foe)
    if foes:
        play.set_stance(figure_id, foes=foes)
    else:
        play.set_stance(figure_id, foes=(), fresh=False, circumstances=())
