"""Charm, distraction and coercion. The throw is the victim's resistance, so the one who tries wants it low."""

from collections.abc import Iterator
from typing import ClassVar

from rules.engine.explain import Modifier, Verdict, count
from rules.engine.fields import Field, Picks, Toggle, Values
from rules.engine.needs import IN_SIGHT, Aim, Needs, Reach
from rules.engine.progress import Event
from rules.morval.action import FigureAction
from rules.morval.dealings.audience import checked_listener, listener_field
from rules.morval.factors import chosen_rows, row_options
from rules.morval.figure.aiming import off_board_field, why_out_of_reach
from rules.morval.figure.condition import conditions, is_helpless, is_immune, penalties
from rules.morval.figure.effects import CLOCK, remove_effect
from rules.morval.state.effect import Effect
from rules.morval.terms import Figure, Play, Scene, d6, d10

CIRCUMSTANCES = ("reasonable", "unreasonable", "guarded")
STATES = {"agrees": "persuaded", "in_sight": "cowed", "coerced": "coerced"}  # by the result that leaves each
# The kind of line that each result draws from the victim.
ANSWERS = {"agrees": "charmed", "in_sight": "coerced", "coerced": "coerced", "refuses": "refuses", "resists": "refuses"}


class Influence(FigureAction, frozen=True, kw_only=True):
    """The base of the actions that sway another figure with words."""

    rule: ClassVar[str] = "influence"
    group: ClassVar[str] = "People"
    requires: ClassVar[Needs] = Needs(("speak", "parley"), action="spoken")
    aimed_by: ClassVar[str] = "victim"
    results: ClassVar[str]  # its table
    outcomes: ClassVar[dict[str, tuple[str, str]]]  # each result's verdict and headline

    victim: str

    def aims(self, scene: Scene) -> Iterator[Aim]:
        if self.victim:
            yield Aim("victim", _earshot(scene), figure=self.victim)

    def modifiers(self, scene: Scene, actor: Figure, victim: Figure) -> list[Modifier]:
        raise NotImplementedError

    def summary(self, scene: Scene) -> str:
        return "A low total wins, so a modifier that helps is negative"

    def resolve(self, play: Play) -> None:
        result = self.attempt(play).key
        if result in ANSWERS:
            play.events.append(Event(ANSWERS[result], self.actor, self.victim))
        if state := STATES.get(result):
            hours = play.rules.number("influence_lasts", state)
            CLOCK.give(play, self.victim, Effect(state, "hours", hours, by=self.actor))

    def attempt(self, play: Play) -> Verdict:
        """Throw for the victim's resistance, then settle and tell the result."""
        actor = play[self.actor]
        victim = checked_listener(play.scene, actor, self.victim)
        modifiers = self.modifiers(play.scene, actor, victim) + penalties(actor, play.rules, "influence", low_wins=True)
        total = play.throw(d10(self.results, actor.id), *modifiers, *self.free, note="low wins", against=[victim.id])
        verdicts = {
            key: Verdict(key, "{who} " + text, victim.id, success=key not in ("refuses", "resists", "dithers"))
            for key, (text, _) in self.outcomes.items()
        }
        result = play.rules.result(self.results, total)
        if is_immune(victim, play.rules, "influence"):
            result = list(self.outcomes)[-1]  # the firmest refusal, since to refuse the attempt could betray a secret
        verdict = play.settle(verdicts[result], verdicts.values)
        play.tell(self.outcomes[verdict.key][1], who=actor, victim=victim)
        return verdict


_DITHERS = ("dithers", "{victim} dithers, and {who} may try again")


class Charm(Influence, frozen=True, kw_only=True):
    """Talk a figure into doing what is asked."""

    key: ClassVar[str] = "charm"
    label: ClassVar[str] = "Charm"
    results: ClassVar[str] = "charm"
    outcomes: ClassVar[dict[str, tuple[str, str]]] = {
        "agrees": ("agrees", "{victim} agrees to what {who} asks"),
        "dithers": _DITHERS,
        "refuses": ("refuses", "{victim} refuses what {who} asks"),
    }

    circumstances: tuple[str, ...] = ()

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from off_board_field(scene, actor)
        yield listener_field(scene, actor, "Whom", _earshot(scene), values)
        shown = row_options(scene.rules, "charm_factors", CIRCUMSTANCES)
        yield Picks("circumstances", "Circumstances", (), required=False, options=shown)

    def modifiers(self, scene: Scene, actor: Figure, victim: Figure) -> list[Modifier]:
        request = ("reasonable", "unreasonable")
        found = chosen_rows(
            scene.rules, "charm_factors", self.circumstances, "circumstances", among=CIRCUMSTANCES, not_both=request
        )
        if {actor.card.nature, victim.card.nature} == {"man", "woman"}:
            found.append(scene.rules.modifier("charm_factors", "opposite_sex"))
        return [*found, Modifier("CI", -actor.card.ci)]


class Distract(Charm, frozen=True, kw_only=True):
    """Charm a figure into wasting D6 moves."""

    key: ClassVar[str] = "distract"
    label: ClassVar[str] = "Distract"
    outcomes: ClassVar[dict[str, tuple[str, str]]] = {
        "agrees": ("is distracted", "{who} distracts {victim}"),
        "dithers": _DITHERS,
        "refuses": ("pays no heed", "{victim} pays no heed to {who}"),
    }

    def resolve(self, play: Play) -> None:
        if self.attempt(play).success:
            moves = play.throw(d6("moves wasted", self.actor))
            CLOCK.give(play, self.victim, Effect("distracted", "moves", moves))
            play.say("{who} wastes {time}", who=play[self.victim], time=count(moves, "move"))


class Coerce(Influence, frozen=True, kw_only=True):
    """Threaten a figure into obeying."""

    key: ClassVar[str] = "coerce"
    label: ClassVar[str] = "Coerce"
    requires: ClassVar[Needs] = Needs(("speak", "parley", "threaten"), action="spoken")
    results: ClassVar[str] = "coercion"
    outcomes: ClassVar[dict[str, tuple[str, str]]] = {
        "coerced": ("obeys fully", "{victim} obeys {who}, even when out of sight"),
        "in_sight": ("obeys while in sight", "{victim} obeys {who}, but only while in sight"),
        "dithers": _DITHERS,
        "resists": ("resists", "{victim} stands up to {who}"),
    }

    accompanied: bool = False

    @classmethod
    def fields(cls, scene: Scene, actor: Figure, values: Values) -> Iterator[Field]:
        yield from off_board_field(scene, actor)
        yield listener_field(scene, actor, "Whom", _earshot(scene), values)
        victim = scene.figures.get(values["victim"] or "")
        yield Toggle("accompanied", "The victim has company", bool(victim and _has_company(scene, actor, victim)))

    def modifiers(self, scene: Scene, actor: Figure, victim: Figure) -> list[Modifier]:
        keys: list[str] = [victim.card.rank] if victim.card.rank else []
        if victim.card.nature == "woman":
            keys.append("woman")
        if self.accompanied:
            keys.append("accompanied")
        return [*(scene.rules.modifier("coercion_factors", key) for key in keys), Modifier("TC", -actor.card.tc)]


def _earshot(scene: Scene) -> Reach:
    return Reach(scene.rules.number("board", "voice"))


def is_influenced(figure: Figure) -> bool:
    """Whether the figure has been persuaded, cowed or coerced."""
    return any(state in conditions(figure) for state in STATES.values())


def free_the_cowed(play: Play) -> None:
    """At the end of a move, free each cowed figure whose coercer is gone, helpless or out of sight."""
    for figure in list(play.scene.figures.values()):
        for effect in figure.status.effects:
            if effect.condition == "cowed" and effect.by and figure.status.harm != "dead":
                coercer = play.scene.figures.get(effect.by)
                if (
                    not coercer
                    or is_helpless(coercer, play.rules)
                    or why_out_of_reach(play.scene, figure, coercer, IN_SIGHT)
                ):
                    remove_effect(play, figure.id, "cowed")
                    play.say("{who} is no longer cowed", who=figure)


def _has_company(scene: Scene, actor: Figure, victim: Figure) -> bool:
    """Guess whether the victim has an able companion.

    A player sees the guess, so hidden figures do not count. Between fights, a side is no guide.
    """
    return scene.in_encounter and any(
        other.id not in (actor.id, victim.id) and not other.hidden and not is_helpless(other, scene.rules)
        for other in scene.members(victim.side)
    )
