"""What experience buys, in each rule set."""

import pytest
from msgspec.structs import replace

from rules.engine.scene import Figure
from rules.refusal import Refusal
from rules.registry import RULE_SETS
from rules.text.folding import name_key
from rules.text.names import CREATURES, suggest_name


def advanced(ruleset_key, name, key, steps=1, points=99, **changes):
    ruleset = RULE_SETS[ruleset_key]
    card = replace(next(each.card for each in ruleset.cards.ready_made() if each.name == name), **changes)
    status = ruleset.stored.status(**{ruleset.advancement.kept_in: points})
    figure = Figure("a", name, "", card, status, ruleset.stored.stance())
    after = ruleset.advancement.advanced(figure, key, ruleset.rulebook({}), steps=steps)
    return card, after.card, points - ruleset.advancement.held(after)


@pytest.mark.parametrize("ruleset", RULE_SETS.values(), ids=RULE_SETS)
def test_every_advance_changes_a_ready_made_card_into_one_that_the_editor_accepts(ruleset):
    rules = ruleset.rulebook({})
    for ready in ruleset.cards.ready_made()[:5]:
        for advance in ruleset.advancement.advances(ready.card, rules):
            values = {field.name: field.default for field in ruleset.cards.fields(advance.card, rules)}
            assert ruleset.cards.from_values(values, rules) != ready.card, (ready.name, advance.key)


def test_experience_adds_no_more_than_three_to_the_tr_of_a_rank():
    assert advanced("morval", "Bandit", "tr", steps=3)[1].tr == 3
    with pytest.raises(Refusal, match="no higher"):
        advanced("morval", "Bandit", "tr", steps=4)


def test_a_skill_keeps_the_rest_of_its_line():
    _, card, cost = advanced("morval", "Bandit", "skill:scent tracker", skills=("Scent Tracker +3, in woods", "Rides"))

    assert (card.skills, cost) == (("Scent Tracker +4, in woods", "Rides"), 2)


def test_exact_points_suffice_and_one_fewer_does_not():
    assert advanced("morval", "Bandit", "melee", points=8)[1].melee == 1
    with pytest.raises(Refusal, match="has 7 experience, and that takes 8"):
        advanced("morval", "Bandit", "melee", points=7)


def test_ap_buy_steep_but_not_martial_arts_or_power_beyond_capacity():
    _, card, cost = advanced("mythus", "Watchman", "steep:policework", steps=5)

    assert ({each.name: each.steep for each in card.skills}["Police Work"], cost) == (45, 5)
    with pytest.raises(Refusal, match="weeks of training"):
        advanced("mythus", "Martial artist", "steep:martialarts")
    with pytest.raises(Refusal, match="cannot pass PMCap"):
        advanced("mythus", "Watchman", "PMPow")


def test_a_suggested_name_is_never_one_that_is_taken():
    taken = set(map(name_key, CREATURES))

    assert suggest_name("seed", taken, creature=True) == f"{suggest_name('seed', (), creature=True)} 2"
