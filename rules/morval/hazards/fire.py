"""Fire, whether from a torch, a fire pot or a spell."""

from collections.abc import Sequence

from rules.explain import Modifier, Verdict
from rules.fields import Option, Picks
from rules.morval.harm import another_wound, harm_verdict, inflict
from rules.morval.rulebook import Rulebook
from rules.morval.terms import Figure, Play, d10

_ON_THINGS = {
    "unhurt": "does not catch",
    "scorched": "is scorched",
    "wounded": "is charred",
    "crippled": "is on fire",
    "dead": "is ablaze, and the fire spreads",
}


def fire_factors_field(rules: Rulebook) -> Picks:
    rows = rules.tables["fire_factors"].rows
    shown = tuple(Option(key, row.label) for key, row in rows.items() if key != "full_armour")
    return Picks("factors", "The target is", (), required=False, options=shown)


def burn(play: Play, by: str, target: Figure | None, thing: str, factors: Sequence[str], *strike: Modifier) -> Verdict:
    """Throw for fire on a figure or, with none, on the named thing; settle, apply and say the result."""
    rules = play.rules
    armour = ["full_armour"] if target and target.card.heavily_armoured else []
    modifiers = [rules.modifier("fire_factors", key) for key in (*factors, *armour)]
    total = play.throw(d10("fire", by), *strike, *modifiers, against=[target.id] if target else [])
    key = rules.result("fire", total)
    if target and key == "wounded":
        key = another_wound(target, rules)
    verdict = play.settle(_verdict(key, target), lambda: (_verdict(each, target) for each in _ON_THINGS))
    if target is None:
        play.say(f"{{thing}} {_ON_THINGS[verdict.key]}", thing=thing or "It")
        return verdict
    play.say(verdict.text, who=target)
    if verdict.key != "scorched":
        inflict(play, target.id, verdict.key)
    return verdict


def _verdict(key: str, target: Figure | None) -> Verdict:
    if target is None:
        return Verdict(key, f"it {_ON_THINGS[key]}", success=key != "unhurt")
    if key == "scorched":
        return Verdict(key, "{who} is lightly burnt", target.id)
    return harm_verdict(key, target.id, wanted=True)
