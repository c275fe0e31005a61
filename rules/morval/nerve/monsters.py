"""Calling for terror tests, and a beast's Neuserk."""

from collections.abc import Iterator
from typing import ClassVar

from msgspec.structs import replace

from rules.engine.actions import Choice, Due
from rules.engine.explain import listed
from rules.engine.fields import Field, Number, Option, Pick, Picks, Text, Toggle, Values, figure_options
from rules.engine.secrecy import countable
from rules.morval.action import TableAction
from rules.morval.chapter import DueOrder
from rules.morval.figure.condition import inflicts_terror, is_immune, why_helpless
from rules.morval.figure.engagement import is_out_of_the_fight
from rules.morval.figure.gate import GATE
from rules.morval.figure.owed_throws import clear_owed_throw, owed_throw
from rules.morval.measuring.distances import inches_between, is_beyond, sees, walled_off
from rules.morval.melee.actions import Fight
from rules.morval.nerve.terror import face_terror
from rules.morval.nerve.words import name_slots
from rules.morval.state.status import OwedThrow
from rules.morval.terms import Figure, Play, Scene
from rules.refusal import Refusal

MAX_INFLICTION = 99


class FaceTerror(TableAction, frozen=True, kw_only=True):
    """Test figures against another's Terror Infliction or, with no `source`, against a typed one."""

    key: ClassVar[str] = "terror"
    label: ClassVar[str] = "Test against terror"
    rule: ClassVar[str] = "terror"
    group: ClassVar[str] = "Nerve"

    figures: tuple[str, ...]
    source: str = ""
    infliction: int = 0
    magic: bool = False
    what: str = ""

    @classmethod
    def fields(cls, scene: Scene, values: Values) -> Iterator[Field]:
        sources = sources_of_terror(scene)
        source = None
        if sources:
            blank = "Leave it blank to type a Terror Infliction."
            yield Pick("source", "Of", sources[0].id, blank, required=False, options=figure_options(sources))
            source = scene.figures.get(values["source"] or "")
        if source is None:
            yield Number("infliction", "Terror Infliction", 3, low=0, high=MAX_INFLICTION)
            yield Toggle("magic", "Magic terror", False, "Resisted with SR in place of TR.")
            yield Text("what", "What they face", "", required=False, limit=60)
        shown = tuple(
            Option(figure.id, figure.name, _why_excused(scene, figure, source), figure.id)
            for figure in scene.figures.values()
            if figure is not source and figure.status.harm != "dead"
        )
        yield Picks("figures", "Who", tuple(each.id for each in _untested_figures(scene, source)), options=shown)

    def separately(self) -> list["FaceTerror"]:
        return [replace(self, figures=(each,)) for each in dict.fromkeys(self.figures)] or [self]

    def _checked(self, scene: Scene) -> tuple[Figure | None, list[Figure]]:
        """Return the source and those who face it, refusing whatever is wrong with the answers."""
        source = scene[self.source] if self.source else None
        if source and source.card.terror <= 0:
            raise Refusal(f"{source.name} inflicts no terror.", "source")
        if not 0 <= self.infliction <= MAX_INFLICTION:
            raise Refusal(f"A Terror Infliction is from 0 to {MAX_INFLICTION}.", "infliction")
        figures = [scene[each] for each in dict.fromkeys(self.figures)]
        if not figures:
            raise Refusal("Choose who faces it.", "figures")
        for figure in figures:
            if reason := _why_excused(scene, figure, source):
                raise Refusal(reason, "figures")
        return source, figures

    def resolve(self, play: Play) -> None:
        source, figures = self._checked(play.scene)
        infliction, magic = (source.card.terror, source.card.magic_terror) if source else (self.infliction, self.magic)
        shaken, on_shaken_mounts = [], []
        for figure in figures:
            if face_terror(
                play, figure.id, infliction, magic=magic, source=self.source, extra=self.free, with_mount=True
            ):
                shaken.append(figure)
            elif play[figure.id].stance.mount.fear != figure.stance.mount.fear:
                on_shaken_mounts.append(figure)
            if source:
                play.set_stance(figure.id, marks=(*figure.stance.marks, _faced_mark(source)))
                clear_owed_throw(play, figure.id, "terror", source.id)
        cause = source or self.what.strip() or "the horror"
        unafraid = [each for each in figures if not play[each.id].stance.fear]
        if countable(figures):
            shaken, on_shaken_mounts, unafraid = countable(shaken), countable(on_shaken_mounts), countable(unafraid)
        names, slots = name_slots(shaken or on_shaken_mounts or unafraid or figures)
        if shaken:
            play.tell(f"Fear of {{cause}} grips {names}", cause=cause, **slots)
        elif on_shaken_mounts:
            mounts = "mount" if len(slots) == 1 else "mounts"
            play.tell(f"Fear of {{cause}} grips the {mounts} of {names}", cause=cause, **slots)
        else:
            how = "unafraid" if unafraid else "with no new fear"
            play.tell(f"{names} {'faces' if len(slots) == 1 else 'face'} {{cause}} {how}", cause=cause, **slots)


def _faced_mark(source: Figure) -> str:
    """Return the mark that a figure bears once it has faced this source."""
    return f"terror:{source.id}"


def sources_of_terror(scene: Scene) -> list[Figure]:
    return [each for each in scene.figures.values() if each.card.terror and inflicts_terror(each, scene.rules)]


def _why_excused(scene: Scene, figure: Figure, source: Figure | None) -> str:
    """Say why the figure takes no test against this source, if it takes none."""
    if source and figure.id == source.id:
        return f"{figure.name} is the source of the terror."
    if source and _faced_mark(source) in figure.stance.marks:
        return f"{figure.name} has already faced {source.name}."
    if is_immune(figure, scene.rules, "terror"):
        return f"{figure.name} is immune to terror."
    state = why_helpless(figure, scene.rules)
    return f"{figure.name} is {state}." if state else ""


def has_yet_to_face(scene: Scene, figure: Figure, source: Figure) -> bool:
    """Whether the figure must test on coming near the source. A source's friends are used to it."""
    if scene.are_friendly(source.side, figure.side) or figure.stance.morale.state == "fled":
        return False
    return not _why_excused(scene, figure, source) and not GATE.forbidden(figure, scene.rules, "see")


def _untested_figures(scene: Scene, source: Figure | None) -> list[Figure]:
    """Return those who are near the source, or have passed near it, and have yet to test."""
    if source is None:
        return []
    return [
        figure
        for figure in scene.figures.values()
        if has_yet_to_face(scene, figure, source)
        if owed_throw(figure, "terror", source.id) or _sees_it_near(scene, figure, source)
    ]


def with_terror_owed(scene: Scene) -> Scene:
    """Return the scene with a test owed by each figure that stands near a terror in view, however it came there."""
    if not (scene.board and scene.in_encounter):
        return scene
    for source in sources_of_terror(scene):
        if source.hidden or not source.at:
            continue
        for figure in _untested_figures(scene, source):
            if (
                figure.at
                and not owed_throw(figure, "terror", source.id)
                and waived_mark(source.id) not in figure.stance.marks
            ):
                stance = replace(figure.stance, owed=(*figure.stance.owed, OwedThrow("terror", source.id)))
                scene = replace(scene, figures=scene.figures | {figure.id: replace(figure, stance=stance)})
    return scene


def waived_mark(source_id: str) -> str:
    """Return the mark of a figure that the referee has let go on, with its test against this source not yet made."""
    return f"waived:{source_id}"


def _sees_it_near(scene: Scene, figure: Figure, source: Figure) -> bool:
    return _is_near(scene, source, figure, scene.rules.number("fear", "inches")) and sees(scene, figure, source)


def _has_in_reach(scene: Scene, beast: Figure, prey: Figure) -> bool:
    """Whether prey is within a beast's Neuserk. On a board with sight, the beast must see it too."""
    if not _is_near(scene, beast, prey, beast.card.neuserk):
        return False
    return not (scene.board and scene.board.sight) or sees(scene, beast, prey)


def _is_near(scene: Scene, one: Figure, other: Figure, inches: int) -> bool:
    """Whether two figures are so near, with no wall between. What the board cannot measure counts as near."""
    if not (scene.board and one.at and other.at):
        return True
    return not is_beyond(scene, one, other, inches) and not walled_off(scene, one.at, other.at)


def terror_due(scene: Scene) -> Iterator[Due]:
    """Yield the tests that each source of terror in view calls for.

    Hidden figures have items of their own, so that what players are asked does not depend on them.
    """
    if not scene.in_encounter:
        return
    for source in sources_of_terror(scene):
        if source.hidden:
            continue
        groups: dict[str, list[Figure]] = {}
        for figure in _untested_figures(scene, source):
            key = _faced_mark(source)
            if figure.hidden:
                key += f":{figure.id}" if figure.played else ":hidden"
            groups.setdefault(key, []).append(figure)
        for key, figures in groups.items():
            yield _terror_test_due(scene, key, source, figures)


def _terror_test_due(scene: Scene, key: str, source: Figure, figures: list[Figure]) -> Due:
    """Return one group's test. Unless the board has measured it, only the referee may say when it is made."""
    inches = scene.rules.number("fear", "inches")
    ids = tuple(figure.id for figure in figures)
    names = listed([figure.name for figure in figures]) if len(figures) <= 4 else f"{len(figures)} figures"
    measured = all(inches_between(scene, source, figure) is not None for figure in figures)
    return Due(
        key,
        f'Terror of {source.name}, {"" if measured else "once "}within {inches}": {names}',
        (source.id, *ids),
        (Choice("Test them all" if len(ids) > 1 else "Throw", FaceTerror(figures=ids, source=source.id)),),
        owners=ids if measured else (),
        routine=measured,
        order=DueOrder.TERROR,
    )


def neuserk_due(scene: Scene) -> Iterator[Due]:
    """Remind the referee of each beast that has prey within its Neuserk, the distance at which it attacks."""
    if not scene.in_encounter:
        return
    for beast in scene.figures.values():
        if beast.card.neuserk <= 0 or beast.stance.foes or Fight.why_not(scene, beast) or beast.stance.acted:
            continue
        prey = (each for each in scene.figures.values() if scene.are_foes(beast.side, each.side))
        able = (each for each in prey if not is_out_of_the_fight(scene, each))
        passed = f"neuserk:{beast.id}"
        near = [other for other in able if passed in other.stance.move_marks or _has_in_reach(scene, beast, other)]
        if near:
            first = min(near, key=lambda each: inches_between(scene, beast, each) or 0)
            gap = inches_between(scene, beast, first)
            whom = f'anyone who comes within {beast.card.neuserk}"' if gap is None else f'{first.name}, {gap:g}" away'
            text = f"{beast.name} attacks {whom}"
            yield Due(f"neuserk:{beast.id}", text, (beast.id,), routine=False, order=DueOrder.MOVEMENT)
