"""Running an action: once for its result, or for every way the dice can fall for its odds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm

from msgspec import Struct

from rules.dice.odds import walk
from rules.dice.sources import Dice, Die, Face, KeptDice, NeedsDie, TypedDice
from rules.engine.actions import Action, FigureAction
from rules.engine.explain import Line, Throw, Verdict
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyScene
from rules.engine.trial import Trial
from rules.refusal import Refusal


def resolve(command: Action, scene: AnyScene, dice: Dice, overrules: Mapping[int, Verdict] | None = None) -> AnyPlay:
    """Carry out a command. The finished play holds the new scene and its explanation."""
    check(command, scene)
    play = Play(scene, dice, overrules)
    if isinstance(command, FigureAction):
        for actor_id in command.actors:
            command.gate.spend(play, actor_id, command.requirements(scene, scene[actor_id]))
    command.prepare(play)
    command.resolve(play)
    command.follow_up(play)
    return play


class Odds(Struct, frozen=True):
    """The chance of each verdict of a command, and what decides who may be shown them."""

    chances: dict[Verdict, Fraction]
    gives_away: frozenset[str]  # only a viewer who may read all of these may see the odds
    secret: bool
    working: tuple[Line | Throw, ...]  # of one run, for the modifiers that will apply

    @property
    def hopeless(self) -> bool:
        """Whether no fall of the dice gives a success."""
        return bool(self.chances) and not any(verdict.success for verdict in self.chances)


def odds(command: Action, scene: AnyScene) -> Odds:
    """Return the exact chance of each verdict."""
    check(command, scene)
    total, *others = (_odds_of(part, scene) for part in command.separately())
    for other in others:
        total = Odds(
            total.chances | other.chances,
            total.gives_away | other.gives_away,
            total.secret or other.secret,
            total.working + other.working,
        )
    return total


def _odds_of(command: Action, scene: AnyScene) -> Odds:
    """Run the resolver for every way that its dice can matter, and add up the chances of its verdicts."""
    play: Trial | None = None

    def run(dice: Dice) -> None:
        nonlocal play
        if play and play.rest:
            play.resume()
        else:
            play = Trial(scene, dice)
            command.prepare(play)
            command.resolve(play)

    counts: defaultdict[tuple[Verdict, int], int] = defaultdict(int)
    explained: list[list[Line | Throw]] = []
    for throws, out_of in walk(run):
        assert play
        explained.append(play.details)
        for verdict in play.verdicts:
            counts[verdict, out_of] += throws
    whole = lcm(*[out_of for _, out_of in counts])
    parts: defaultdict[Verdict, int] = defaultdict(int)
    for (verdict, out_of), throws in counts.items():
        parts[verdict] += throws * whole // out_of
    chances = {verdict: Fraction(part, whole) for verdict, part in parts.items()}
    shown = [detail for details in explained for detail in details if isinstance(detail, Throw)]
    gives_away = frozenset([subject for throw in shown for subject in throw.gives_away])
    return Odds(chances, gives_away, any(throw.secret for throw in shown), tuple(explained[0]))


def needs_dice(command: Action, scene: AnyScene) -> bool:
    """Return whether the command would throw any die. Raise the refusal that it would meet, if any."""
    try:
        resolve(command, scene, TypedDice())
    except NeedsDie:
        return True
    return False


def dice_wanted(command: Action, scene: AnyScene, fallen: Sequence[Face]) -> list[Die]:
    """Return the dice that are sure to be needed next, and so can be thrown as one handful."""
    wanted: list[Die] = []
    for each in command.separately():
        try:
            resolve(each, scene, KeptDice(fallen, TypedDice()))
        except NeedsDie as need:
            wanted += [need.die, *need.with_it]
    return wanted


def check(command: Action, scene: AnyScene) -> None:
    """Pass a command through its rule set's gate, or raise a `Refusal`."""
    if not isinstance(command, FigureAction):
        return
    for actor_id in command.actors:
        if reason := command.why_not(scene, scene[actor_id]):
            raise Refusal(reason, None if actor_id == command.actor else "allies")
    gate, actor, extra = command.gate, scene[command.actor], command.also_requires(scene)
    if extra and (reason := gate.why_not(extra, scene, actor)):
        raise Refusal(reason)
    for aim in command.aims(scene):
        gate.check_aim(scene, scene[aim.by] if aim.by else actor, aim, on_board=not command.off_board)
