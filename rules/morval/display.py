"""A figure's state and the ground, in words."""

from collections import defaultdict
from collections.abc import Iterator

from rules.engine.conditions import badge_help
from rules.engine.display import ASLEEP, Badge, GroundNote, Sign, Stat
from rules.engine.durations import by_its_own_rule
from rules.engine.emblems import Emblem, emblem_of_arms
from rules.engine.explain import count, roll_call
from rules.morval.figure.arms import in_hand
from rules.morval.figure.carrying import has_lost, how_many
from rules.morval.figure.condition import conditions_in_force, is_helpless
from rules.morval.figure.effects import CLOCK, KEEPING, is_secret
from rules.morval.figure.gate import GATE
from rules.morval.figure.hands import WEAPON, has_shield, thing_made_ready, things_held
from rules.morval.figure.missiles import missile_on
from rules.morval.figure.mount import plain_mount
from rules.morval.hazards.obstacles import obstacle_with_id
from rules.morval.magic.active_spells import sign_of
from rules.morval.magic.repertoire import mpu_left
from rules.morval.rulebook import Rulebook
from rules.morval.state.effect import Area, Effect
from rules.morval.terms import Figure, Scene

RESULT_WORDS = {
    "miss": "miss",
    "tie": "tie",
    "dodged": "dodged",
    "unhurt": "unhurt",
    "stunned": "stunned",
    "wounded": "wounded",
    "crippled": "crippled",
    "dead": "killed",
}


def badges(figure: Figure, rules: Rulebook) -> list[Badge]:
    """Return the labels shown on a figure: its conditions, less the secret ones, its mount and what it holds."""
    status, details = figure.status, _condition_details(figure, rules)
    keys = conditions_in_force(figure, rules)
    if status.bandaged and status.harm == "wounded":
        keys.append("bandaged")
    secrets = {effect.condition for effect in status.effects if is_secret(effect, rules)}
    found = [_badge(key, rules, details.get(key, "")) for key in keys if key not in secrets]
    if status.harm != "dead":
        if figure.asleep:
            found.append(ASLEEP)
        found += _mount_badges(figure, rules)
        found += _hand_badges(figure, rules)
        found += KEEPING.badges(figure)
    return found


def _badge(key: str, rules: Rulebook, detail: str) -> Badge:
    condition = rules.conditions[key]
    return Badge(
        condition.label, badge_help(condition, rules, is_timed=bool(detail)), condition.tone, detail, condition.unseen
    )


def _condition_details(figure: Figure, rules: Rulebook) -> dict[str, str]:
    """Return what goes after each condition's name: mostly, when it will end."""
    status, stance, morale = figure.status, figure.stance, figure.stance.morale
    causes: defaultdict[str, list[Effect]] = defaultdict(list)
    for effect in status.effects:
        causes[effect.condition].append(effect)
    if stance.fear and stance.fear != "stampeding":
        causes[stance.fear].append(by_its_own_rule(Effect(stance.fear), rules))
    if morale.moves and morale.state in ("standing", "retreating"):
        for key in morale.conditions:
            causes[key].append(Effect(morale.state, "moves", morale.moves))
    details = {key: _with_hold(CLOCK.when_it_ends(figure, rules, each), each[-1]) for key, each in causes.items()}
    for dose in status.doses:
        for key in details.keys() & dose.conditions:
            details[key] += ", or longer"
    if status.wounds > 1:
        details["wounded"] = count(status.wounds, "wound")
    if morale.state == "routed":
        rally = f"until it rallies on {morale.rally_on}+" if morale.rally_on is not None else "until it rallies"
        time = CLOCK.time_left(figure, morale.state, "moves", morale.moves)
        details["routed"] = f"{time}, then {rally}" if morale.moves else rally
    return details


def _mount_badges(figure: Figure, rules: Rulebook) -> Iterator[Badge]:
    if not figure.status.mounted:
        return
    yield Badge("mounted", "Fights from the saddle.")
    for condition in GATE.conditions(plain_mount(figure, rules), rules):
        yield Badge(f"mount {condition.label}", condition.help, "warn")


def _hand_badges(figure: Figure, rules: Rulebook) -> Iterator[Badge]:
    """Yield a badge for whatever the figure holds, or has lost, that differs from its card."""
    if figure.status.wielding:
        yield Badge(in_hand(figure, rules).weapon.name.lower(), "Fights with this, in place of the card's weapon.")
    if figure.status.holding and (ready := thing_made_ready(figure, rules)) != WEAPON:
        own = missile_on(figure.card, rules)
        if has_shield(figure) or not (own and own.name == ready):
            yield Badge(f"{ready.lower()} in hand", "A shield parries only while a hand is free for it.")
    for name in figure.status.lost_arms:
        if has_lost(figure, name):
            yield Badge(f"{name.lower()} lost", "It is on the card, but cannot be used until it is replaced.", "warn")


def gauges(figure: Figure, rules: Rulebook) -> list[Stat]:
    """Return the numbers that run down in play: fatigue, MPU, shots and experience."""
    card, status = figure.card, figure.status
    if status.harm == "dead":
        return []
    fatigue = f"Fatigue points spent. Tired at {card.tired}, collapsed at {card.collapsed}."
    found = [Stat("Ft", f"{status.fatigue}/{card.tired}", fatigue)]
    if card.mpu_max:
        power = f"Magic Power Units in hand, and the most that can be held. {card.mpu_per_move} come back each move."
        found.append(Stat("MPU", f"{mpu_left(figure)}/{card.mpu_max}", power))
    if missile := missile_on(card, rules):
        ammunition = missile.ammunition
        found.append(Stat("Shots", str(how_many(figure, ammunition)), f"{ammunition}: how many are in the kit."))
    if status.experience:
        found.append(Stat("Exp", str(status.experience), "Experience that has yet to be spent."))
    return found


def emblem(figure: Figure, rules: Rulebook) -> Emblem:
    """Return the emblem of the figure's kind or, for a man or woman, of the weapon in hand."""
    nature = figure.card.nature
    if nature in ("beast", "steed", "undead"):
        return nature
    return emblem_of_arms(things_held(figure, rules))


def doing(scene: Scene, figure: Figure) -> str:
    """Say in a few words what the figure is busy with, if anything."""
    stance = figure.stance
    if stance.foes:
        foes = roll_call([scene[foe].name for foe in stance.foes])
        return f"{'dodging' if stance.aim == 'dodge' else 'fighting'} {foes}"
    if stance.acted and scene.in_encounter and not is_helpless(figure, scene.rules):
        return "has acted"
    return ""


def ground_notes(scene: Scene) -> list[GroundNote]:
    """Describe the spells on the ground, and the obstacles that the board does not already show."""
    notes = []
    for obstacle in filter(None, (obstacle_with_id(scene, each.id) for each in scene.ground.obstacles)):
        if obstacle.breached:
            sign = Sign("", drawing=obstacle.id, broken=True) if obstacle.drawn else None
            notes.append(GroundNote(f"{obstacle.name}: breached", sign))
        elif not obstacle.drawn:
            notes.append(GroundNote(f"{obstacle.name}: strength {obstacle.strength}"))
    for area in scene.ground.areas:
        text = ", ".join(filter(None, [area.label, _time_left(area)]))
        notes.append(GroundNote(text, sign_of(scene, area)))
    return notes


def _time_left(area: Area) -> str:
    return _with_hold("" if area.clock == "lasting" else count(area.left, area.clock.removesuffix("s")), area)


def _with_hold(time: str, lasting: Effect | Area) -> str:
    """Add "held" to the time that is left, if the caster is holding the spell."""
    return ", ".join(filter(None, [time, "held" if lasting.casting and lasting.casting.held else ""]))
