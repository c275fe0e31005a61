"""Spells that find things out. The throw is secret, and to the caster a failure looks like finding nothing."""

from collections import Counter

from rules.board.geometry import Point, contains, rounded, towards
from rules.engine.explain import Verdict, count, listed
from rules.engine.secrecy import players_know
from rules.morval.magic.attempt import Attempt
from rules.morval.magic.command import Truth
from rules.morval.magic.outcome import afflict, tell_failure, tell_success
from rules.morval.magic.repertoire import artefacts, bears_name
from rules.morval.measuring.areas import outline
from rules.morval.state.effect import Effect
from rules.morval.terms import Figure, Scene
from rules.refusal import Refusal

BLUSH = Effect("blushing", "moves", 1)
UNSAID = Verdict("", "the referee answers aloud")


def attempt_mark(spell: str, subject: str) -> str:
    """Return the mark that a caster bears after the one attempt that is allowed on a subject."""
    return f"{spell}:{subject.casefold()}"


def lurkers(scene: Scene, caster: Figure) -> list[Figure]:
    """Return the hidden living beings, other than those of the caster's own side."""
    return [
        other
        for other in scene.figures.values()
        if other.hidden and other.side != caster.side and other.status.harm != "dead" and other.card.nature != "undead"
    ]


def detect_magic(attempt: Attempt) -> None:
    """Feel for magic in a figure or a thing."""
    play, target = attempt.play, attempt.target
    _spend_only_attempt(attempt)
    known: Truth
    if target:
        signs = _signs_of_magic(attempt, target)
        known = "yes" if signs else "no"
        play.say("On {who} the cards show {signs}", who=target, signs=listed(signs) or "no magic", unnoticed=True)
    else:
        known = "yes" if any(bears_name(attempt.thing, spell) for spell in attempt.rules.spells.values()) else ""
    sentences = {
        "yes": "{who} casts {spell} and detects magic in {target}",
        "no": "{who} casts {spell} and detects no magic in {target}",
        "": "{who} casts {spell} and feels for magic in {target}",
    }
    _report(attempt, sentences, _learn(attempt, known, "there is magic", "there is no magic"))


def sense_life(attempt: Attempt) -> None:
    """Feel for hidden living beings, and learn roughly their number and size."""
    play, command = attempt.play, attempt.command
    if attempt.aim_point:
        _spend_only_attempt_in_arc(attempt, attempt.aim_point)
    else:
        _spend_only_attempt(attempt)
    beings = [each for each in lurkers(play.scene, attempt.caster) if not command.sensed or each.id in command.sensed]
    if attempt.aim_point and not command.sensed:
        within = {each.id for each in attempt.figures_caught(attempt.spell.across)}
        beings = [each for each in beings if each.id in within]
    if command.truth != "no":
        for being in beings:
            play.say("{who} is taken to be within the arc", who=being, unnoticed=True)
    sentences = {
        "yes": "{who} casts {spell} and senses hidden life",
        "no": "{who} casts {spell} and senses no hidden life",
        "": "{who} casts {spell} and feels for hidden life",
    }
    learnt = _learn(attempt, "yes" if beings else "no", "something is in the arc", "nothing is in the arc")
    sizes = Counter(each.card.size for each in beings)
    numbers = attempt.rules.tables["rough_numbers"].rows
    groups = [
        f"{numbers[attempt.rules.result('rough_numbers', number)].label} of about {count(size, 'cubit')}"
        for size, number in sorted(sizes.items(), reverse=True)
    ]
    _report(attempt, sentences, learnt, listed(groups))


def detect_lie(attempt: Attempt) -> None:
    """Make a liar blush: for what was just said or, with the variant, openly and whatever the truth."""
    target = attempt.targets[0]
    if attempt.command.variant:
        if attempt.throw():
            tell_success(attempt, BLUSH.condition)
            afflict(attempt, target, BLUSH)
        else:
            tell_failure(attempt)
        return
    sentences = {
        "yes": "{who} casts {spell}, and {target} blushes",
        "no": "{who} casts {spell}, and {target} does not blush",
        "": "{who} casts {spell} and watches {target}'s face",
    }
    learnt = _learn(attempt, "", "it was a lie", "it was no lie")
    _report(attempt, sentences, learnt)
    if learnt == "yes":
        afflict(attempt, target, BLUSH)


def _spend_only_attempt(attempt: Attempt) -> None:
    """Use up the one attempt on this figure or thing, refusing a second."""
    caster, target = attempt.caster, attempt.target
    mark = attempt_mark(attempt.command.spell, target.id if target else attempt.thing)
    if mark in caster.stance.marks:
        if target:
            raise Refusal(f"{caster.name} has had the one attempt on {target.name}.", "target")
        raise Refusal(f"{caster.name} has had the one attempt there. Name another thing or place.", "thing")
    attempt.play.set_stance(caster.id, marks=(*caster.stance.marks, mark))


def _spend_only_attempt_in_arc(attempt: Attempt, aim: Point) -> None:
    """Use up the one attempt on a place, refusing a second.

    On a board, a place has been tried if the middle of an earlier arc lies in this one.
    """
    caster, spell, prefix = attempt.caster, attempt.spell, f"{attempt.command.spell}@"
    assert caster.at
    arc = outline(spell, caster.at, aim, spell.across)
    for mark in caster.stance.marks:
        if mark.startswith(prefix):
            across, down = mark.removeprefix(prefix).split()
            if contains(arc, (float(across), float(down))):
                raise Refusal(f"{caster.name} has had the one attempt there. Aim elsewhere, or move on.", "towards")
    middle = rounded(aim if spell.shape == "patch" else towards(caster.at, aim, spell.inches / 2))
    attempt.play.set_stance(caster.id, marks=(*caster.stance.marks, f"{prefix}{middle[0]} {middle[1]}"))


def _signs_of_magic(attempt: Attempt, figure: Figure) -> list[str]:
    """List whatever is magical about a figure: its level, the spells on it, and its artefacts."""
    rules, level = attempt.rules, figure.card.magic_level
    signs = [f"magic of level {level}"] if level > 0 else []
    signs += [f"a spell ({rules.conditions[each.condition].label})" for each in figure.status.effects if each.casting]
    return [*signs, *dict.fromkeys([*artefacts(figure, rules).values(), *figure.natures])]


def _learn(attempt: Attempt, known: Truth, yes: str, no: str) -> str:
    """Throw in secret, and return what the caster comes to believe: "yes", "no", or "" until the referee says.

    The odds stop at the casting throw and so never depend on the truth, which is a second verdict for the referee to
    overrule. It is settled after a failure too, so that nothing about the entry differs.
    """
    command, play = attempt.command, attempt.play
    worked = attempt.throw(unnoticed=True)
    verdicts = {"yes": Verdict("yes", yes), "no": Verdict("no", no), "": UNSAID}
    truth = play.settle(verdicts[command.truth or ("yes" if command.finding else known)], verdicts.values)
    result = "The spell works" if worked else "The spell fails, which must look like finding nothing"
    if truth == UNSAID:
        play.say("{result}. Answer aloud, or overrule this entry with the truth", result=result, unnoticed=True)
        return ""
    play.say("{result}. In truth {truth}", result=result, truth=truth.text, unnoticed=True)
    return truth.key if worked else "no"


def _report(attempt: Attempt, sentences: dict[str, str], learnt: str, details: str = "") -> None:
    """Tell what the caster has learnt. What the referee's own magicians learn is no business of the players'."""
    play, caster = attempt.play, attempt.caster
    target = attempt.target or attempt.thing or "this place"
    shared = players_know(play.scene, [caster.id])
    if shared:
        attempt.tell(sentences[learnt], target=target)
    else:
        attempt.tell("{who} casts {spell}")
        play.say(sentences[learnt], who=caster, spell=attempt.name, target=target, unnoticed=True)
    if learnt == "yes" and (details := attempt.command.finding or details):
        play.say("{who} makes out {what}", who=caster, what=details, known_to=[caster.id])
    if not learnt and shared:
        play.say("The referee says what {who} learns", who=caster)
