"""Grabs and holds, the contest to break them, and Sticky Hands."""

from msgspec.structs import replace

from rules.dice.sources import Die
from rules.engine.explain import Modifier, Verdict
from rules.mythus.amount import read_amount
from rules.mythus.figure.condition import hindrances, out_of_fight, sticky_hands_on, victim_of
from rules.mythus.figure.quality import scale_down
from rules.mythus.figure.rolls import SUCCESSES, percentile, result_of
from rules.mythus.rulebook import Rulebook, modifiers, total
from rules.mythus.state.status import Figure, Hold, Play
from rules.mythus.tables import Technique
from rules.mythus.turn.chances import armour_penalty, is_outmatched
from rules.mythus.turn.moves import moves

GRABBED = "Grab"


def grab(play: Play, holder_id: str, victim_id: str) -> None:
    """Put the victim in the holder's Grab. A victim already held keeps its count of CTs."""
    held = play[victim_id].stance.held
    play.set_stance(victim_id, held=Hold(holder_id, held.since if held else play.scene.move, GRABBED))
    play.set_stance(holder_id, other_hand="grip")


def apply_hold(play: Play, holder_id: str, victim_id: str, technique: Technique) -> None:
    """Turn a Grab into a hold, rolling how long a sleeper or choke will take."""
    held = play[victim_id].stance.held
    assert held
    sleeps_at = None
    if technique.sleep:
        dice, purpose = read_amount(technique.sleep), "CTs until unconscious"
        plus = modifiers((technique.name, dice.plus))
        sleeps_at = play.scene.move + play.show(purpose, holder_id, play.roll_all(dice.dice(purpose, holder_id)), *plus)
    hold = Hold(holder_id, held.since, technique.name, breaks=technique.breaks, sleeps_at=sleeps_at)
    play.set_stance(victim_id, held=replace(hold, state="immobilized") if technique.immobilizes else hold)


def reverse(play: Play, actor_id: str, holder_id: str, hold: Technique | None) -> str:
    """Grab the former holder, apply the hold if it can be, and return the name of the grip."""
    grab(play, actor_id, holder_id)
    if hold is None or (hold.needs_bulk and is_outmatched(play[actor_id], play[holder_id])):
        return GRABBED
    apply_hold(play, actor_id, holder_id, hold)
    return hold.name


def entangle(play: Play, holder_id: str, victim_id: str) -> bool:
    """Entangle the victim unless it is held or out of the fight, and return whether it was."""
    if play[victim_id].stance.held or out_of_fight(play[victim_id], play.rules):
        return False
    play.set_stance(victim_id, held=Hold(holder_id, play.scene.move, "tangle", "entangled"))
    return True


def let_go(play: Play, holder_id: str) -> None:
    if victim := victim_of(play.scene, holder_id):
        play.set_stance(victim.id, held=None)
        play.say("{who} is no longer held", minor=True, who=victim)


def keeps_contact(play: Play, user: Figure, foe_id: str) -> bool:
    """Roll Sticky Hands again, and return whether contact is kept."""
    sticky = next((move for move in moves(user, play.rules).values() if move.kind == "sticky"), None)
    if sticky is None:
        return False
    chance = sticky.bac + armour_penalty(user, play[foe_id], play.rules) + hindrances(user, play.rules)
    return percentile(play, user.id, sticky.name, chance, against=[foe_id]) in SUCCESSES


def lose_contact(play: Play, user: Figure) -> None:
    play.set_stance(user.id, sticking="")
    play.say("{who}'s Sticky Hands lose contact", who=user)


def roll_sticky_hands(play: Play, foe_id: str) -> tuple[Modifier, ...]:
    """Roll for everyone with Sticky Hands on an acting figure, and return the penalty. Several count as one."""
    for user in sticky_hands_on(play.scene, foe_id):
        if not keeps_contact(play, user, foe_id):
            lose_contact(play, user)
    if not sticky_hands_on(play.scene, foe_id):
        return ()
    return play.rules.modifier("Sticky Hands", "martial", "sticky")


def break_away(play: Play, actor_id: str) -> None:
    """Try to leave Sticky Hands. It succeeds if every user fails to keep contact."""
    actor, users = play[actor_id], sticky_hands_on(play.scene, actor_id)
    away, stuck = Verdict("away", "{who} breaks away", actor_id, True), Verdict("stuck", "Contact is kept")
    kept = [user for user in users if keeps_contact(play, user, actor_id)]
    verdict = play.settle(stuck if kept else away, lambda: (away, stuck))
    for user in users:
        if verdict == away or (kept and user not in kept):
            lose_contact(play, user)
    play.tell("{who} breaks away" if verdict == away else "{who} cannot break away", who=actor)


def contest_chances(figure: Figure, terms: tuple[Modifier, ...], rules: Rulebook, joss: int = 0) -> list[int]:
    """Return the figure's chance in a contest of PMPow at each Difficulty Rating, from Easy."""
    ratings = (rules.difficulty(step - joss) for step in range(len(rules.difficulties)))
    return [scale_down(figure.card["PMPow"], rating.hundredths) + total(terms) for rating in ratings]


def _hardest_met(play: Play, figure: Figure, terms: tuple[Modifier, ...], joss: int = 0) -> int:
    """Roll PMPow, and return the hardest Difficulty Rating met, in steps from Easy, or −1 for none."""
    rules, power = play.rules, figure.card["PMPow"]
    chances = contest_chances(figure, terms, rules, joss)
    steps = range(len(chances))

    def met(roll: int) -> int:
        return max((step for step in steps if result_of(roll, chances[step], rules) in SUCCESSES), default=-1)

    if terms:
        play.show("added to each chance", figure.id, (), *terms)
    face = play.roll(Die(100, 1, "contest of PMPow", figure.id), met)
    step = met(face.value)
    note = f"PMPow {power}: {'fails' if step < 0 else f'succeeds at {rules.difficulty(step).name}'}"
    play.show("contest of PMPow", figure.id, (face,), note=note)
    return step


def contest(play: Play, actor_id: str, terms: tuple[Modifier, ...], joss: int) -> None:
    """Resolve a held figure's contest of PMPow with its holder. The harder rating met wins."""
    actor = play[actor_id]
    held = actor.stance.held
    assert held
    holder = play[held.by]
    ours, theirs = _hardest_met(play, actor, terms, joss), _hardest_met(play, holder, hindrances(holder, play.rules))
    free = Verdict("free", "{who} breaks free", actor_id, True)
    still = Verdict("held", "{who} is still held", actor_id)
    mercy = Verdict("at_mercy", "{who} is still held, and may be maimed", actor_id)
    if ours > theirs:
        reached = free
    elif held.breaks and ours < 0 <= theirs:
        reached = mercy
    else:
        reached = still
    verdict = play.settle(reached, lambda: (free, still, mercy) if held.breaks else (free, still))
    play.set_stance(actor_id, held=None if verdict == free else replace(held, at_mercy=verdict == mercy))
    headlines = {
        free: "{who} breaks free of {holder}",
        still: "{who} strains against {holder} in vain",
        mercy: "{who} strains in vain, and is at {holder}'s mercy",
    }
    play.tell(headlines[verdict], minor=verdict == still, who=actor, holder=holder)
