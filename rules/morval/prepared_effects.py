"""How a referee's prepared effects befall Morval Earth's figures: by the rules for blows, falls, drugs and terror."""

from collections.abc import Sequence

from rules.engine.conditions import time_words
from rules.engine.durations import COUNTED, Unit, by_its_own_rule
from rules.engine.explain import Modifier, signed
from rules.engine.fields import Field, Number, Pick, Toggle, Values, options
from rules.interface.effects import EffectRules, Hazard, Trait
from rules.morval.action import TableAction
from rules.morval.clock.set_status import addable_conditions
from rules.morval.figure.condition import conditions, penalties
from rules.morval.figure.effects import CLOCK, lift_condition, state_of
from rules.morval.figure.engagement import disengage
from rules.morval.figure.harm import parry, suffer_strike
from rules.morval.hazards.doses import give_dose
from rules.morval.hazards.drugs import MAX_STRENGTH, MIN_STRENGTH
from rules.morval.hazards.falls import fall, fall_strike, is_levitating, landing_field
from rules.morval.nerve.causes import is_beaten
from rules.morval.nerve.monsters import MAX_INFLICTION
from rules.morval.nerve.terror import face_terror, set_fear
from rules.morval.rulebook import Rulebook
from rules.morval.state.effect import Effect
from rules.morval.state.perils import PHASES, Dose
from rules.morval.terms import Play


def _strike_fields(rules: Rulebook) -> Sequence[Field]:
    help_text = "Added to a D10, and read against W, C and D."
    return Number("strike", "Strike", -2, help_text, low=-20, high=20), Toggle("parry", "A shield may parry", False)


def _strike_words(values: Values, rules: Rulebook) -> str:
    return f"a strike of {signed(values['strike'])}" + (", which a shield may parry" if values["parry"] else "")


def _strike(play: Play, figure_id: str, values: Values) -> None:
    figure = play[figure_id]
    parried = parry(play, figure, figure.card.parry_missile) if values["parry"] else ()
    suffer_strike(play, figure, Modifier("strike", int(values["strike"])), *parried)


def _fall_fields(rules: Rulebook) -> Sequence[Field]:
    return Number("inches", "Inches fallen", 1, low=0.1, decimals=1), landing_field(rules)


def _fall_words(values: Values, rules: Rulebook) -> str:
    return f"a fall of {values['inches']:g}″ on to {rules.tables['landings'].rows[values['landing']].label}"


def _fall(play: Play, figure_id: str, values: Values) -> None:
    if is_levitating(play[figure_id]):
        play.say("{who} is levitating, and does not fall", who=play[figure_id])
    else:
        verdict = fall(play, figure_id, *fall_strike(play.rules, values["landing"], values["inches"]))
        play.say(verdict.text, who=play[figure_id])


def _drug_fields(rules: Rulebook) -> Sequence[Field]:
    return (
        Pick("drug", "Drug", "poison", options=options({kind: kind.capitalize() for kind in PHASES})),
        Number("strength", "Strength (DS)", 2, low=MIN_STRENGTH, high=MAX_STRENGTH),
    )


def _drug_words(values: Values, rules: Rulebook) -> str:
    return f"a {values['drug']} of DS {values['strength']}"


def _drug(play: Play, figure_id: str, values: Values) -> None:
    give_dose(play, figure_id, Dose(values["drug"], int(values["strength"])))
    play.say("{who} takes {drug}", who=play[figure_id], drug=_drug_words(values, play.rules), unnoticed=True)


def _terror_fields(rules: Rulebook) -> Sequence[Field]:
    return (
        Number("infliction", "Terror Infliction", 3, low=0, high=MAX_INFLICTION),
        Toggle("magic", "Magical: resisted by SR", False),
    )


def _terror_words(values: Values, rules: Rulebook) -> str:
    return f"a {'magical ' if values['magic'] else ''}terror of {values['infliction']}"


def _terror(play: Play, figure_id: str, values: Values) -> None:
    face_terror(play, figure_id, int(values["infliction"]), magic=values["magic"], source="", with_mount=True)


def _give_condition(play: Play, figure_id: str, key: str, clock: Unit, time: int) -> None:
    effect, what = Effect(key, clock, time), play.rules.conditions[key].referee_label
    if clock == "lasting":
        effect = by_its_own_rule(effect, play.rules)
    if effect.clock in COUNTED:
        what += f" for {time_words(effect.left, effect.clock)}"
    if CLOCK.give(play, figure_id, effect):
        play.say("{who} is {what}", who=play[figure_id], what=what, about=state_of(play, figure_id, effect))


def _end_condition(play: Play, figure_id: str, key: str) -> None:
    """End a condition that was given, or the fear that has its name."""
    if play[figure_id].stance.fear == key:
        set_fear(play, figure_id, "")
        play.say("{who} is no longer {what}", who=play[figure_id], what=play.rules.conditions[key].label)
    lift_condition(play, figure_id, key)


EFFECTS = EffectRules(
    hazards={
        "strike": Hazard(label="Strike", fields=_strike_fields, words=_strike_words, befall=_strike),
        "fall": Hazard(label="Fall", fields=_fall_fields, words=_fall_words, befall=_fall),
        "drug": Hazard(label="Drug", fields=_drug_fields, words=_drug_words, befall=_drug),
        "terror": Hazard(label="Test terror", fields=_terror_fields, words=_terror_words, befall=_terror),
    },
    traits={
        "plate": Trait("in plate", lambda scene, figure: figure.card.armour == "plate"),
        "heavy": Trait("in heavy armour or plate", lambda scene, figure: figure.card.heavily_armoured),
        "mounted": Trait("mounted", lambda scene, figure: figure.status.mounted),
        "magician": Trait("a magician", lambda scene, figure: figure.card.magic_level > 0),
    },
    condition_labels=lambda rules: {
        key: each.referee_label for key, each in rules.conditions.items() if not key.startswith("sunk_")
    },
    conditions=lambda rules: rules.conditions,
    table_modifiers=lambda figure, rules: penalties(figure, rules, "tables"),
    givable=addable_conditions,
    conditions_of=conditions,
    give_condition=_give_condition,
    end_condition=_end_condition,
    is_beaten=is_beaten,
    break_off=disengage,
    follow_up=TableAction().follow_up,
)
