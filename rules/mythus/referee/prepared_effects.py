"""How a referee's prepared effects befall personas. The articles have no rules for falls, drugs or terror."""

from collections.abc import Sequence

from rules.engine.durations import Effect, Unit, by_its_own_rule
from rules.engine.explain import Modifier
from rules.engine.fields import Field, Pick, Text, Values, options
from rules.interface.effects import EffectRules, Hazard, Trait
from rules.mythus.action import TableAction
from rules.mythus.amount import read_amount
from rules.mythus.fight.blow import (
    absorb,
    band_of,
    calls_for_stun,
    clamp_to_band,
    damage_bands,
    harm_verdict,
    roll_location,
    suffer,
)
from rules.mythus.figure.armour import worn
from rules.mythus.figure.condition import conditions, is_immune, out_of_fight, terms_for, victim_of
from rules.mythus.figure.effects import CLOCK, UNCONSCIOUS
from rules.mythus.referee.set_status import say_changes
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Play, Scene
from rules.mythus.tables import HARMS, LOCATIONS
from rules.mythus.turn.grips import let_go, lose_contact
from rules.mythus.turn.stun import stun


def _damage_fields(rules: Rulebook) -> Sequence[Field]:
    return (
        Text("dice", "Damage", "2D6", "Such as 3D6+2.", limit=12),
        Pick("harm", "Type", "blunt", required=False, options=options({**HARMS, "": "Armour does not count"})),
        Pick("location", "Location", "", required=False, options=options({"": "Roll for it", **LOCATIONS})),
    )


def _damage_words(values: Values, rules: Rulebook) -> str:
    harm = f"{HARMS[values['harm']]} damage" if values["harm"] else "damage that armour does not stop"
    where = f", {LOCATIONS[values['location']]}" if values["location"] else ""
    return f"{read_amount(values['dice'], 'dice')} {harm}{where}"


def _damage(play: Play, figure_id: str, values: Values) -> None:
    before, amount = play[figure_id], read_amount(values["dice"])
    location = values["location"] or roll_location(play, figure_id, figure_id)
    plus = [Modifier("plus", amount.plus)] if amount.plus else []
    rolled = play.show("damage", figure_id, play.roll_all(amount.dice("damage", figure_id)), *plus)
    blow = absorb(play, figure_id, rolled, location, values["harm"])
    verdicts = {band: harm_verdict(before.id, band, success=band == "unhurt") for band in damage_bands(before)}
    blow = clamp_to_band(blow, before, play.settle(verdicts[band_of(before, blow.damage)], verdicts.values).key)
    suffer(play, figure_id, blow)
    if calls_for_stun(blow, play.rules):
        stun(play, figure_id, None)
    play.say("{who} is hurt" if blow.damage else "{who} is hit but unhurt", who=before)
    say_changes(play, before)


def _give_condition(play: Play, figure_id: str, key: str, clock: Unit, time: int) -> None:
    before = play[figure_id]
    if clock == "lasting" and play.rules.conditions[key].by_hand and not is_immune(before, play.rules, key):
        play.set_status(figure_id, conditions=tuple(dict.fromkeys((*before.status.conditions, key))))
    else:
        effect = Effect(key, clock, time)
        CLOCK.give(play, figure_id, by_its_own_rule(effect, play.rules) if clock == "lasting" else effect)
    say_changes(play, before)


def _end_condition(play: Play, figure_id: str, key: str) -> None:
    before = play[figure_id]
    status = before.status
    play.set_status(
        figure_id,
        conditions=tuple(each for each in status.conditions if each != key),
        effects=tuple(each for each in status.effects if each.condition != key),
        asleep=0 if key == UNCONSCIOUS else status.asleep,
    )
    say_changes(play, before)


def _is_in_plate(scene: Scene, figure: Figure) -> bool:
    return any(piece.plate for piece in worn(figure, scene.rules))


def _is_beaten(scene: Scene, side_id: str) -> bool:
    members = scene.members(side_id)
    return bool(members) and all(out_of_fight(each, scene.rules) for each in members)


def _break_off(play: Play, figure_id: str) -> None:
    """End every hold and contact that the figure has a part in."""
    if held := play[figure_id].stance.held:
        let_go(play, held.by)
    if victim_of(play.scene, figure_id):
        let_go(play, figure_id)
    for figure in list(play.scene.figures.values()):
        if figure.stance.sticking and figure_id in (figure.id, figure.stance.sticking):
            lose_contact(play, figure)


EFFECTS = EffectRules(
    hazards={"strike": Hazard(label="Deal damage", fields=_damage_fields, words=_damage_words, befall=_damage)},
    traits={
        "plate": Trait("in a plate suit", _is_in_plate),
        "armoured": Trait("in armour", lambda scene, figure: bool(worn(figure, scene.rules))),
        "hurt": Trait("hurt", lambda scene, figure: figure.status.damage > 0),
    },
    condition_labels=lambda rules: {key: each.referee_label for key, each in rules.conditions.items()},
    conditions=lambda rules: rules.conditions,
    table_modifiers=lambda figure, rules: terms_for(figure, rules, "tables"),
    givable=lambda rules: [key for key, each in rules.conditions.items() if each.timed],
    conditions_of=conditions,
    give_condition=_give_condition,
    end_condition=_end_condition,
    is_beaten=_is_beaten,
    break_off=_break_off,
    follow_up=TableAction().follow_up,
)
