"""What a rule set supplies so that a referee's prepared effects can befall its figures."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rules.engine.conditions import Condition
from rules.engine.durations import Unit
from rules.engine.explain import Modifier
from rules.engine.fields import Field, Values
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene


@dataclass(frozen=True, kw_only=True)
class Hazard:
    """A strike, a fall, a drug or a terror, as one game resolves it."""

    label: str
    fields: Callable[[Any], Sequence[Field]]  # its questions under a rulebook, each with a default
    words: Callable[[Values, Any], str]  # to follow "suffers". It refuses answers that cannot be read
    befall: Callable[[AnyPlay, str, Values], None]  # throws, settles, applies and says it for one figure


@dataclass(frozen=True)
class Trait:
    """Something about a figure that a check can ask for."""

    words: str  # to follow "is"
    holds: Callable[[AnyScene, AnyFigure], bool]


@dataclass(frozen=True, kw_only=True)
class EffectRules:
    """The parts of effects and checks that differ between games. By default only the shared ones are offered."""

    hazards: Mapping[str, Hazard] = field(default_factory=dict)  # by "strike", "fall", "drug" or "terror"
    traits: Mapping[str, Trait] = field(default_factory=dict)

    # Conditions, by their keys.
    conditions: Callable[[Any], Mapping[str, Condition]] = lambda rules: {}
    table_modifiers: Callable[[AnyFigure, Any], Sequence[Modifier]] = lambda figure, rules: ()  # that its own give
    condition_labels: Callable[[Any], Mapping[str, str]] = lambda rules: {}
    givable: Callable[[Any], Sequence[str]] = lambda rules: ()  # the others follow from something, such as wounds
    conditions_of: Callable[[AnyFigure], Collection[str]] = lambda figure: ()
    give_condition: Callable[[AnyPlay, str, str, Unit, int], None] = lambda play, figure_id, key, clock, time: None
    end_condition: Callable[[AnyPlay, str, str], None] = lambda play, figure_id, key: None

    is_beaten: Callable[[AnyScene, str], bool] = lambda scene, side_id: False
    break_off: Callable[[AnyPlay, str], None] = lambda play, figure_id: None  # parts a figure from those it fights
    follow_up: Callable[[AnyPlay], None] = lambda play: None  # whatever the game does after every action
