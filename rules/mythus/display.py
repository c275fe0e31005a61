"""A figure's state and the CT's timeline, in words."""

from collections.abc import Collection

from msgspec.structs import replace

from rules.engine.conditions import badge_help
from rules.engine.display import ASLEEP, Badge, Moment, Stat, Tick
from rules.engine.durations import Effect
from rules.engine.emblems import Emblem, emblem_of_arms
from rules.engine.explain import count, listed
from rules.mythus.figure.armour import damage_rating, wear_on
from rules.mythus.figure.condition import conditions, joss_left, out_of_fight, victim_of, wound_state
from rules.mythus.figure.effects import CLOCK, KEEPING, UNCONSCIOUS
from rules.mythus.figure.items import piece_named
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.hands import light_in_hand, things_in_hand
from rules.mythus.turn.timeline import Beat, segment_name, timeline

RESULT_WORDS = {
    "miss": "miss",
    "fumble": "miss",
    "parried": "parried",
    "unhurt": "unhurt",
    "hurt": "hurt",
    "dazed": "dazed",
    "helpless": "helpless",
    "dying": "dying",
}


def badges(figure: Figure, rules: Rulebook) -> list[Badge]:
    """Return a badge for each condition, and for wounds and missing armour."""
    status = figure.status
    found = []
    for key in conditions(figure):
        condition = rules.conditions[key]
        if not condition.secret:
            detail = _detail(figure, rules, key)
            help_text = badge_help(condition, rules, "CT", is_timed=bool(detail))
            found.append(Badge(condition.label, help_text, condition.tone, detail, condition.unseen))
    if status.fate == "dead":
        return found
    if figure.asleep:
        found.append(ASLEEP)
    if status.damage and not wound_state(figure.card, status.damage):
        found.insert(0, Badge("hurt", "Has taken damage, but too little to hinder it.", "warn", f"{status.damage} PD"))
    if missing := [item for item in figure.card.armour if not figure.kit.get(item)]:
        found.append(
            Badge("armour missing", "Armour protects only while it is in the kit.", "warn", listed(missing), True)
        )
    if light := light_in_hand(figure):
        found.append(Badge(f"{light.lower()} in hand", "It gives light, and leaves no hand for a shield."))
    return found + KEEPING.badges(figure)


def _detail(figure: Figure, rules: Rulebook, key: str) -> str:
    """Return what follows a condition's name: mostly, when it will end. Of several causes, the longest counts."""
    status, stance = figure.status, figure.stance
    effects = [effect for effect in status.effects if effect.condition == key]
    if key == UNCONSCIOUS and status.asleep:
        effects.append(Effect(key, "moves", status.asleep))
    longest = {each.clock: each for each in sorted(effects, key=lambda each: (each.clock, each.left))}
    parts = [CLOCK.when_it_ends(figure, rules, list(longest.values()))] if effects else []
    if key == "stunned" and stance.delay:
        return "; ".join([count(stance.delay, "segment"), *parts])
    if key == "fumbled" and stance.fumbled and not parts:
        return "this CT"
    if key == "disarmed" and stance.dropped:
        return "; ".join([listed(list(stance.dropped)), *parts])
    if stance.held and key == stance.held.state and stance.held.sleeps_at is not None:
        return f"unconscious after CT {stance.held.sleeps_at}"
    untimed = replace(figure, status=replace(status, effects=(), asleep=0), stance=replace(stance, fumbled=False))
    return "" if key in conditions(untimed) else "; ".join(parts)


def gauges(figure: Figure, rules: Rulebook) -> list[Stat]:
    """Return the running counts shown beside a figure: damage, Joss, what is in hand, wear and AP."""
    card, status = figure.card, figure.status
    if status.fate == "dead":
        return []
    levels = f"Physical Damage taken. Dazed at {card.wl}, helpless at {card.cl}, dying at {card['P']}."
    found = [
        Stat("PD", f"{status.damage}/{card['P']}", levels),
        Stat("Joss", card.joss_dice or str(joss_left(figure)), "Luck, spent to ease a roll or move a hit."),
    ]
    if things := things_in_hand(figure, rules):
        found.append(Stat("In hand", ", ".join(things), "What it parries with. The first is its default attack."))
    found += [_wear_gauge(figure, item, rules) for item in sorted(status.wear) if figure.kit.get(item)]
    if status.ap:
        found.append(Stat("AP", str(status.ap), "Accomplishment Points, spent on advances and in training."))
    return found


def _wear_gauge(figure: Figure, item: str, rules: Rulebook) -> Stat:
    blows = wear_on(figure, item)
    if not piece_named(item, figure.card, rules):
        return Stat(item, str(blows), "Hits taken, as the referee counts them.")
    return Stat(item, f"{blows}/{damage_rating(item, rules)}", "Full blows absorbed, out of its Damage Rating.")


def emblem(figure: Figure, rules: Rulebook) -> Emblem:
    """Return the emblem of the weapon in the figure's hand."""
    return emblem_of_arms(things_in_hand(figure, rules))


def doing(scene: Scene, figure: Figure) -> str:
    """Describe whom the figure grips, is gripped by or is fighting."""
    stance, parts = figure.stance, []
    if stance.held:
        parts.append(f"in {scene[stance.held.by].name}'s {stance.held.name}")
    if victim := victim_of(scene, figure.id):
        parts.append(f"holding {victim.name}")
    if stance.sticking:
        parts.append(f"Sticky Hands on {scene[stance.sticking].name}")
    if parts or not scene.in_encounter:
        return "; ".join(parts)
    foe = scene.figures.get(stance.foe)
    if foe is None or not figure.may_heed(foe) or out_of_fight(foe, scene.rules) or out_of_fight(figure, scene.rules):
        return ""
    return f"fighting {foe.name}"


def timeline_ticks(scene: Scene, seen: Collection[str], known: Collection[str]) -> list[Tick]:
    """Return this CT for one viewer. A figure whose card is not `known` shows only when it next acts."""
    shown: list[Beat] = []
    for beat in timeline(scene):
        if beat.who not in seen:
            continue
        if beat.who in known or (beat.step and not beat.done and all(other.who != beat.who for other in shown)):
            shown.append(beat)
    if not shown:
        return [Tick("The segments appear once initiative is thrown", ())]
    next_up = next((beat for beat in shown if beat.step and not beat.done), None)
    ticks: dict[int, list[Moment]] = {segment: [] for segment in range(shown[0].segment, shown[-1].segment + 1)}
    for beat in shown:
        figure, what = scene[beat.who], ""
        if beat.who in known:
            what = beat.step.name if beat.step else "recovers"
        state = "next" if beat is next_up else "later"
        if beat.done:
            state = "done"
        ticks[beat.segment].append(Moment(figure.name, what, state, figure.played))
    return [
        Tick(segment_name(segment) if index == 0 else str(segment).replace("-", "−"), tuple(moments))
        for index, (segment, moments) in enumerate(ticks.items())
    ]
