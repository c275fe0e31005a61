"""A figure's state, the timeline and the date, in words."""

from rules.display import Badge, GroundNote, Stat
from rules.explain import count, listed
from rules.mythus.armour import damage_rating, meant_to_wear, worn
from rules.mythus.condition import conditions, joss_left, out, victim_of
from rules.mythus.fight.moves import in_hand, moves
from rules.mythus.fight.timeline import Beat, beats, segment_name, to_come
from rules.mythus.items import piece_named
from rules.mythus.martial import builder
from rules.mythus.rulebook import Rulebook
from rules.mythus.skills import martial_arts, persona, steep_of
from rules.mythus.state import Figure, Scene

FIRST_HOUR = 8  # a campaign opens in the morning


def badges(figure: Figure, rules: Rulebook) -> list[Badge]:
    status, stance = figure.status, figure.stance
    details = {
        "stunned": count(stance.delay, "segment"),
        "unconscious": count(status.asleep, "CT"),
        "disarmed": listed(list(stance.dropped)),
    }
    if stance.held and stance.held.sleeps_at is not None:
        details["held"] = f"unconscious after CT {stance.held.sleeps_at}"
    states = ((key, rules.conditions[key]) for key in conditions(figure))
    found = [Badge(each.label, each.help, each.tone, details.get(key, "")) for key, each in states]
    if status.fate == "dead":
        return found
    if missing := [item for item in meant_to_wear(figure) if not figure.kit.get(item)]:
        found.append(
            Badge("armour missing", "Armour protects only while it is in the kit.", "warn", listed(missing), True)
        )
    if status.training:
        found.append(
            Badge("training", "Turning AP into STEEP, week by week.", "good", f"{status.training.points} AP", True)
        )
    if (status.learnt or status.katas or status.designs) and (
        fault := next(builder.faults(persona(figure), rules, status.designs), None)
    ):
        found.append(Badge("over budget", fault.message, "warn", private=True))
    return found


def gauges(figure: Figure, rules: Rulebook) -> list[Stat]:
    card, status = figure.card, figure.status
    if status.fate == "dead":
        return []
    levels = f"Physical Damage taken. Dazed at {card.wl}, helpless at {card.cl}, dying at {card['P']}."
    unrolled = card.joss_dice and not status.joss_rolled
    found = [
        Stat("PD", f"{status.damage}/{card['P']}", levels),
        Stat(
            "Joss", card.joss_dice if unrolled else str(joss_left(figure)), "Luck, spent to ease a roll or move a hit."
        ),
    ]
    if item := in_hand(figure, moves(figure, rules)):
        found.append(Stat("In hand", item, "It parries, and is the default attack."))
    if status.wearing is not None:
        outfit = [each.name for each in worn(figure, rules)] or ["no armour"]
        found += [Stat("Wears", name, "In place of the armour on the card.") for name in outfit]
    found += [_wear(figure, item, rules) for item in sorted(status.wear) if figure.kit.get(item)]
    for beat in (each for each in beats(figure, rules) if not each.done):
        found.append(Stat(segment_name(beat.segment), _what(beat), "Still to come in this CT."))
    return found + _growth(figure, rules)


def _wear(figure: Figure, item: str, rules: Rulebook) -> Stat:
    blows = figure.status.wear[item]
    if not piece_named(item, figure.card, rules):
        return Stat(item, str(blows), "Hits taken, as the referee counts them.")
    return Stat(item, f"{blows}/{damage_rating(item, rules)}", "Full blows absorbed, out of its Damage Rating.")


def _growth(figure: Figure, rules: Rulebook) -> list[Stat]:
    status = figure.status
    learnt = [rules.techniques[key].name for key in status.learnt] + [each.name for each in status.designs]
    learnt += [f"Kata with {rules.weapons[key].name}" for key in status.katas if key in rules.weapons]
    steep = str(steep_of(martial_arts(persona(figure))))
    return [
        *[Stat("AP", str(status.ap), "Accomplishment Points, spent in training.")] * bool(status.ap),
        *[Stat("Martial Arts", steep, f"STEEP, with {status.trained} from training.")] * bool(status.trained),
        *(Stat("Learnt", name, "A technique beyond those on the card.") for name in learnt),
    ]


def _what(beat: Beat) -> str:
    return beat.step.name if beat.step else "recovers"


def doing(scene: Scene, figure: Figure) -> str:
    stance, parts = figure.stance, []
    if stance.held:
        parts.append(f"in {scene[stance.held.by].name}'s {stance.held.name}")
    if victim := victim_of(scene, figure.id):
        parts.append(f"holding {victim.name}")
    if stance.sticking:
        parts.append(f"Sticky Hands on {scene[stance.sticking].name}")
    foe = scene.figures.get(stance.foe)
    if not parts and scene.in_encounter and foe and not (foe.hidden or out(foe) or out(figure)):
        parts.append(f"fighting {foe.name}")
    return "; ".join(parts)


def public_timeline(scene: Scene) -> list[tuple[Beat, str]]:
    """What is to come, as anyone who sees the figure may know it. A referee's figure shows only when it next acts."""
    found, shown = [], set()
    for beat in to_come(scene):
        figure = scene[beat.who]
        if figure.played:
            found.append((beat, f"{figure.name}, {_what(beat)}"))
        elif beat.step and beat.who not in shown:
            shown.add(beat.who)
            found.append((beat, figure.name))
    return found


def ground_notes(scene: Scene) -> list[GroundNote]:
    return [GroundNote(f"{segment_name(beat.segment)}: {text}", beat.who) for beat, text in public_timeline(scene)]


def date(hours: int) -> str:
    """The article gives no calendar, and training counts in weeks."""
    days, hour = divmod(hours + FIRST_HOUR, 24)
    week, day = divmod(days, 7)
    return f"Day {day + 1} of week {week + 1}, {hour:02d}:00"
