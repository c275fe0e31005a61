"""Each action of each rule set: its panel with the odds, and then carrying it out."""

from rules.registry import RULE_SETS
from tests.bench.wide.rows.declaring import EITHER, Rows
from tests.bench.wide.situations import LEISURELY, at_leisure, fighting, in_camp, on_stage
from tests.characters.plans.planning import ask_for_plan

stage, between, fight, camp = ROWS = Rows(on_stage), Rows(at_leisure), Rows(fighting), Rows(in_camp)
NOT_IN_THE_PANEL = {("mythus", "craft"), ("mythus", "finish")}


def order(key, **more):
    def ask(w, me):
        assert w.orders[key], "nobody on the stage can do it"
        me.post("panel", w.stage, **w.orders[key], **more)

    return ask


for rules, ruleset in RULE_SETS.items():
    for key in ruleset.play.actions:
        if (rules, key) not in NOT_IN_THE_PANEL:
            rows = between if key in LEISURELY else stage
            rows.add("POST", "panel", order(key), note=f"odds of {key}", rules=[rules], status=200, writes=False)
            rows.add("POST", "panel", order(key, do="throw"), note=key, rules=[rules], status=200, action=key)


def plan_to_craft(w, me):
    ask_for_plan(me, w.hero, "craft", item="Helmet", other_skill="Acrobatics")


camp.add("POST", "new-plan", plan_to_craft, note="craft", rules=["mythus"], action="craft")
fight.add(
    "POST",
    "encounter-step",
    lambda w, me: me.post("encounter-step", w.encounter, step="finish"),
    note="finish",
    rules=EITHER,
    action="finish",
)
