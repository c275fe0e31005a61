"""Each action of each rule set: its panel with the odds, and then carrying it out."""

from rules.registry import RULE_SETS
from tests.bench.wide.rows.declaring import Rows
from tests.bench.wide.situations import in_camp, on_stage
from tests.characters.plans.planning import ask_for_plan

stage, camp = ROWS = Rows(on_stage), Rows(in_camp)


def order(key, **more):
    def ask(w, me):
        assert w.orders[key], "nobody on the stage can do it"
        me.post("panel", w.stage, **w.orders[key], **more)

    return ask


for rules, ruleset in RULE_SETS.items():
    for key in ruleset.play.actions:
        if (rules, key) != ("mythus", "craft"):
            stage.add("POST", "panel", order(key), note=f"odds of {key}", rules=[rules], status=200, writes=False)
            stage.add("POST", "panel", order(key, do="throw"), note=key, rules=[rules], status=200, action=key)


def plan_to_craft(w, me):
    ask_for_plan(me, w.hero, "craft", item="Helmet", other_skill="Acrobatics")


camp.add("POST", "new-plan", plan_to_craft, note="craft", rules=["mythus"], action="craft")
