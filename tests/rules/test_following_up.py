import pytest

from rules.engine.actions import Action
from rules.registry import RULE_SETS


@pytest.mark.parametrize("ruleset", RULE_SETS.values(), ids=RULE_SETS)
def test_no_action_skips_what_its_rule_set_does_after_every_one(ruleset):
    """One that is built on a shared base class alone would, and nobody would notice anything after it."""
    skipping = [key for key, action in ruleset.play.actions.items() if action.follow_up is Action.follow_up]

    assert skipping == ["notice"]  # which is itself a throw to notice, and changes only a mind
