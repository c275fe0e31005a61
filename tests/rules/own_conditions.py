"""Making a campaign's own conditions by their form, for tests of either rule set."""

from rules.interface.amending import amend_house_rules

OWN = [f"own_{number:03d}" for number in range(1, 10)]


def saved(ruleset, house, key="", /, **answers):
    """The house rules once the form for a condition is saved with these answers."""
    form = ruleset.reference.house_form(ruleset.rulebook(house), "conditions", key)
    values = {field.name: field.default for field in form.fields}
    assert answers.keys() <= values.keys()
    return amend_house_rules(ruleset, house, "conditions", key, form, values | answers)


def house_of(ruleset, *conditions):
    """House rules with these conditions, whose keys are `OWN` in order."""
    house = {}
    for answers in conditions:
        house = saved(ruleset, house, **answers)
    return house


def lines(ruleset, scene, figure_id):
    """What each of a figure's badges says after its name."""
    return {each.label: each.detail for each in ruleset.display.badges(scene[figure_id], scene.rules)}
