"""One figure's test against terror, and how fear wears off."""

from collections.abc import Sequence
from typing import NamedTuple, cast, get_args

from rules.engine.explain import Modifier, Verdict
from rules.morval.figure.arms import set_mounted
from rules.morval.figure.condition import is_helpless, is_immune, penalties
from rules.morval.figure.effects import CLOCK
from rules.morval.figure.fatigue import exertion_cost
from rules.morval.figure.mount import OF_MOUNT, plain_mount, rides_plain_mount, set_mount
from rules.morval.state.nerve import Fear
from rules.morval.terms import Figure, Play, d10

FEARS: tuple[Fear, ...] = get_args(Fear)

_FALLS = ("prostrate", "fainted")
_VERDICTS = {
    "unaffected": "{who} is unafraid",
    "demoralised": "{who} is demoralised",
    "terrified": "{who} is terrified",
    "paralysed": "{who} is paralysed with fear",
    "prostrate": "{who} falls prostrate with fear",
    "fainted": "{who} faints",
    "stampeding": "{who} stampedes",
}


def face_terror(
    play: Play,
    figure_id: str,
    infliction: int,
    *,
    magic: bool,
    source: str,
    extra: Sequence[Modifier] = (),
    with_mount: bool = False,
) -> Fear:
    """Throw, settle, apply and say one figure's test, and return its result. `source` is a figure's id or a label.

    `with_mount` also tests a mount that has no card.
    """
    figure = play[figure_id]
    if figure.status.harm == "dead":
        return ""
    test = Terror(play, infliction, magic, [source] if source in play.scene.figures else [], extra)
    has_mount = with_mount and rides_plain_mount(play.scene, figure)
    fear = test.take(figure, more=has_mount)
    if test.say(figure, fear):
        set_fear(play, figure_id, fear)
    if has_mount:
        mount = plain_mount(figure, play.rules)
        mounts_fear = test.take(mount, OF_MOUNT)
        if test.say(mount, mounts_fear, OF_MOUNT):
            set_mount(play, figure_id, fear=mounts_fear, late=CLOCK.has_begun_move(figure))
    if fear in _FALLS and figure.status.mounted:
        set_mounted(play, figure_id, False)
        play.say("{who} slips from the saddle", who=figure, outward=True)
    return fear


class Terror(NamedTuple):
    """One cause of terror. In its methods, `of` is OF_MOUNT for a mount that has no card."""

    play: Play
    infliction: int
    magic: bool
    gives_away: Sequence[str]
    extra: Sequence[Modifier]

    def take(self, figure: Figure, of: str = "", *, more: bool = False) -> Fear:
        """Throw and settle one figure's test, and return the fear that it gives."""
        play = self.play
        if is_immune(figure, play.rules, "terror"):
            play.settle(unafraid := _verdict(figure, "unaffected", of), lambda: (unafraid,), more=more)
            return ""
        total = play.throw(
            d10("terror (mount)" if of else "terror", figure.id),
            Modifier("SR", figure.card.sr) if self.magic else Modifier("TR", figure.card.tr),
            Modifier("Terror Infliction", -self.infliction),
            *penalties(figure, play.rules, "terror"),
            *(penalties(figure, play.rules, "resistance") if self.magic else ()),
            *self.extra,
            against=self.gives_away,
            outward=True,
        )
        verdict = play.settle(
            _verdict(figure, play.rules.result("terror", total), of),
            lambda: dict.fromkeys(_verdict(figure, key, of) for key in play.rules.tables["terror"].rows),
            more=more,
        )
        key = verdict.key.removesuffix(of)
        return cast(Fear, "" if key == "unaffected" else key)

    def say(self, figure: Figure, fear: Fear, of: str = "") -> bool:
        """Say the result. Returns whether it takes hold, which it does unless the figure is already more afraid."""
        if FEARS.index(fear) < FEARS.index(figure.stance.fear):
            label = self.play.rules.conditions[figure.stance.fear].label
            self.play.say(f"{{who}}{of} is still {{what}}", who=figure, what=label, outward=True)
            return False
        self.play.say(_of(_VERDICTS[fear or "unaffected"], of), who=figure, outward=True)
        return True


def _verdict(figure: Figure, result: str, of: str) -> Verdict:
    key = "stampeding" if result in _FALLS and figure.card.nature == "steed" else result
    return Verdict(key + of, _of(_VERDICTS[key], of), figure.id, success=key == "unaffected")


def _of(sentence: str, of: str) -> str:
    """Return the sentence about the figure's mount, if `of` names it."""
    return sentence.replace("{who}", "{who}" + of)


def set_fear(play: Play, figure_id: str, fear: Fear) -> None:
    """Set a figure's fear, and start the count of its moves if it has one."""
    play.set_stance(figure_id, fear=fear)
    if fear and play.rules.conditions[fear].ends.moves:
        CLOCK.start_count(play, figure_id, fear)


def ease_fear(play: Play) -> None:
    """At the end of a move, let each figure's fear lessen by one step, if that level's own ending says so."""
    for figure in list(play.scene.figures.values()):
        if figure.status.harm == "dead":
            continue
        if figure.stance.fear:
            if figure.stance.fear == "stampeding" and not is_helpless(figure, play.rules):
                play.set_stance(figure.id, moved=True, exerted=True)
            play.set_stance(figure.id, fear=_fear_after_a_move(play, figure, ""))
        if figure.stance.mount.fear:
            mount = plain_mount(figure, play.rules)
            ran = figure.stance.mount.ran or mount.stance.fear == "stampeding"
            set_mount(play, figure.id, fear=_fear_after_a_move(play, mount, OF_MOUNT), late=False, ran=ran)


def _fear_after_a_move(play: Play, figure: Figure, of: str) -> Fear:
    """Return the figure's fear after one more move, and say so if it has eased."""
    fear, ends = figure.stance.fear, play.rules.conditions[figure.stance.fear].ends
    if fear == "stampeding":
        eases = figure.status.fatigue + exertion_cost(play.rules) >= figure.card.tired
    else:
        eases = CLOCK.ends_by_its_rule(play, figure, fear, ends.moves, of)
    if not eases:
        return fear
    play.say(_of(ends.says, of), who=figure)
    return cast(Fear, ends.becomes)
