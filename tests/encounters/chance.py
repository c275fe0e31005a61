"""Orders made up from the actions' own questions, and a stage on which every action is possible."""

import json

from django.http import QueryDict

from campaigns.database.json_values import as_json
from encounters.play.offers import actions_for, offers_for
from encounters.table.panel.order_form import OrderForm, read_orders
from encounters.table.panel.parsing import PanelRequest, Submission
from rules.dice.sources import NeedsDie, TypedDice
from rules.engine import fields
from rules.engine.actions import FigureAction
from rules.engine.resolve import resolve
from rules.morval.state.effect import Area, Casting, Effect
from rules.morval.state.nerve import Morale
from rules.morval.state.perils import Obstacle
from rules.morval.state.status import Ground, Stance, Status
from rules.refusal import Refusal
from tests.factories import CharacterFactory

# Breaks a sentence that is built by pasting a user's words into a format string.
AWKWARD = "<b>{0}{who}{"
GEAR = ("Bandage", "Rope", "Bolt saw", "Torch", "Poison", "Soporific", "Antidote", "Dagger", "Crowbar")


def answer(rng, spec):
    """Something that the field accepts; often what it already holds."""
    if (spec.default is not None or not spec.required) and rng.random() < 0.6:
        return spec.default
    if isinstance(spec, fields.Pick):
        values = [each.value for each in spec.options if not each.why_not]
        if isinstance(spec, fields.Picks):
            return rng.sample(values, min(len(values), rng.choice([1, 1, 1, 2, 3])))
        return rng.choice(values) if values else None
    if isinstance(spec, fields.Number):
        modest = min(max(rng.randint(0, 6), spec.low), spec.high)
        return rng.choice([modest] * 6 + [spec.low, spec.high])
    return rng.random() < 0.4 if isinstance(spec, fields.Toggle) else AWKWARD[: spec.limit]


def as_posted(table, action, actor, specs, answers):
    data = QueryDict(mutable=True)
    data.update({"actor": actor or "", "action": action.key, "move": str(table.encounter.move)})
    for name, value in answers.items():
        values = value if isinstance(value, list | tuple) else [] if value is None or value is False else [value]
        data.setlist(name, ["on" if each is True else str(each) for each in values])
        data[f"shown.{name}"] = json.dumps(as_json(specs[name].default))
    return data


def order_form(member, table, action, actor, data, *, submitted):
    [offer] = offers_for(member, table, [actor] if actor else [], key=action.key)
    return OrderForm(member, table, offer, data and dict(data.lists()), submitted=submitted)


def read_order(member, table, data):
    actors, submission = (data["actor"],) if data["actor"] else (), Submission(int(data["move"]), "", typed=False)
    [order] = read_orders(member, table, PanelRequest(actors, data["action"], dict(data.lists()), "", submission))
    return order


def legal_order(rng, member, table, action, actor, given=None):
    """Random answers beside any `given`, their order and what a page would post; or None if the rules refuse them."""
    if issubclass(action, FigureAction) and action.why_not(table.scene, table.scene[actor]):
        return None
    specs, answers, data = {}, {}, None
    while True:  # an answer can bring up further questions, and change those after it
        asked = order_form(member, table, action, actor, data, submitted=False).specs
        changed = [name for name, spec in asked.items() if specs.get(name) != spec]
        if not changed:
            break
        for name in changed:
            specs[name], answers[name] = asked[name], answer(rng, asked[name])
        answers = {name: (given or {}).get(name, answers[name]) for name in asked}
        specs = asked
        data = as_posted(table, action, actor, specs, answers)
    data = as_posted(table, action, actor, specs, answers)
    try:
        order = read_order(member, table, data)
        resolve(order.command, table.scene_for(action), TypedDice())
    except Refusal:
        return None
    except NeedsDie:
        pass
    return answers, order, data


def choices(member, table):
    """Every action on offer, with whom it is for."""
    actors = [None, *(each for each in table.figures if each in table.controlled_by(member))]
    return [(action, actor) for actor in actors for action in actions_for(member, table, actor)]


def jack_of_all_trades(campaign, **fields):
    values = {
        "spells": tuple(campaign.rules.spells),
        "mpu_max": 30,
        "mpu_per_move": 10,
        "missile": "self_bow",
        "skills": (f"{AWKWARD} +2",),
        "weaknesses": (f"{AWKWARD}, needs D10 8+ to stop",),
    }
    kit = dict.fromkeys((*GEAR, "Self bow", "Self bow arrow"), 9)
    return CharacterFactory(campaign=campaign, like="Madame Miste", values=values, kit=kit, **fields)


def set_stage(encounter, jack, duellists, sunk, routed, yielding):
    """Give the rarer actions their occasions."""

    def casting(spell, **values):
        return Casting(spell, str(jack.pk), 3, 2, **values)

    def put(character, status=None, **stance):
        if status:
            character.status = as_json(status)
            character.save(update_fields=["status"])
        encounter.figures.filter(character=character).update(stance=as_json(Stance(**stance)), hidden=False)

    effects = Effect("levitating", "moves", 9, casting("levitate")), Effect("clinging", casting=casting("cling"))
    put(jack, Status(harm="wounded", wounds=1, fatigue=1, effects=effects))
    for one, other in (duellists, duellists[::-1]):
        put(one, foes=(str(other.pk),))
    put(sunk, Status(effects=(Effect("floundering"),)))
    put(routed, morale=Morale("routed", rally_on=5))
    put(yielding, morale=Morale("surrendered"))
    areas = (
        Area("gas", "Stun Gas", "moves", 9, casting("stun_gas")),
        Area("smoke", "Smoke Screen", "moves", 9, casting("smoke_screen", held=True)),
    )
    ground = Ground(obstacles=(Obstacle("1", AWKWARD, 3),), areas=areas)
    type(encounter).objects.filter(pk=encounter.pk).update(ground=as_json(ground))
