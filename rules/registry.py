"""The rule sets that a campaign can play. Shared code reaches them only through here."""

from rules.morval.ruleset import MORVAL
from rules.ruleset import RuleSet

RULE_SETS: dict[str, RuleSet] = {MORVAL.key: MORVAL}
DEFAULT = MORVAL.key
