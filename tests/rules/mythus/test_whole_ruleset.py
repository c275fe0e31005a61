"""The rule set as the generic pages use it: forms, the Due strip, odds, the log and the reference."""

import random
from contextlib import suppress

import msgspec
import pytest
from msgspec.structs import asdict, replace

from rules.dice.sources import KeptDice, NeedsDie, RandomDice, TypedDice
from rules.engine.actions import FigureAction
from rules.engine.fields import Number, Pick, Picks, Text, Toggle
from rules.engine.resolve import odds, resolve
from rules.engine.scene import Figure
from rules.mythus.figure.condition import out_of_fight
from rules.mythus.figure.items import price
from rules.mythus.reference.articles import topics
from rules.mythus.rulebook import rulebook
from rules.mythus.ruleset import MYTHUS
from rules.mythus.state.status import Stance, Status
from rules.mythus.turn.moves import moves
from rules.refusal import Refusal
from rules.rehearsal.series import Series
from rules.rehearsal.setup import Setup
from tests.rules.mythus.dojo import HIT, NON, RULES, act, artist, dummy, guard, plan, stage
from tests.rules.script import changed, told

EVERYTHING = [key for key, each in RULES.techniques.items() if each.filled_in and each.kind not in ("block", "kata")]
ARSENAL = {"Baton": 2, "Sai": 1, "Nunchaku (Poor)": 1, "Chain and sickle": 1, "Bo stick": 1, "Dagger": 1, "Shield": 1}


def brawl(**fields):
    def master(id, side):
        figure = artist(*EVERYTHING, steep=62, id=id, side=side, kit=ARSENAL, joss=3, katas=("bo_stick",))
        return changed(figure, status={"guard": "spare", "ap": 4}, played=side == "party")

    lurker = changed(guard("armar", "lurker"), hidden=True, card={"joss_dice": "1D6-3"})
    return stage(master("kai", "party"), master("rival", "foes"), guard(), lurker, **fields)


def answer(field, chance):
    """Now and then the default, and otherwise anything that the form would accept."""
    if field.default is not None and chance.random() < 0.5 and field.name not in ("using", "first"):
        return field.default
    match field:
        case Picks():
            return [each.value for each in field.options if chance.random() < 0.3]
        case Pick():
            return chance.choice([each.value for each in field.options if not each.why_not] or [None])
        case Number():
            return chance.choice([int(field.low), int(min(field.high, field.low + chance.randint(0, 12)))])
        case Toggle():
            return chance.random() < 0.5
        case Text():
            return chance.choice(["", "2d6", "{odd} name"])


def any_command(scene, chance):
    actor = chance.choice(list(scene.figures.values()))
    action = chance.choice(
        [*MYTHUS.play.actions.values(), *[MYTHUS.play.actions["act"]] * 16, *[MYTHUS.play.actions["plan"]] * 4]
    )
    about = (scene, actor) if issubclass(action, FigureAction) else (scene,)
    if not action.is_offered(*about) or (about[1:] and action.why_not(*about)):
        return None
    values = {}
    for field in action.fields(*about, values):
        values[field.name] = answer(field, chance)
        if field.required and values[field.name] in (None, ""):
            return None
    return msgspec.convert(
        {name: each for name, each in values.items() if each is not None} | {"actor": actor.id}, action
    )


def stored(value):
    return msgspec.convert(msgspec.json.decode(msgspec.json.encode(value)), type(value))


def extreme_defaults(end):
    return {
        "numbers": {
            key: {
                name: (5 * (end == "high") if row.difficulty else getattr(row, end)) for name, row in table.rows.items()
            }
            for key, table in RULES.tables.items()
        }
    }


SETTINGS = [
    {},
    {},
    {},
    {"in_encounter": False},
    {"house": extreme_defaults("low")},
    {"house": extreme_defaults("high")},
    {"house": {"chosen": {"order": "multiplier", "attacks": "base"}}},
]


@pytest.mark.parametrize("seed", range(len(SETTINGS)))
def test_random_play_never_crashes_and_what_is_due_can_always_be_done(seed):
    chance, dice, scene, done = random.Random(seed), RandomDice(seed), brawl(**SETTINGS[seed % len(SETTINGS)]), set()
    for turn in range(300):
        if turn % 100 == 99:
            scene = brawl(**SETTINGS[seed % len(SETTINGS)])
        due = [choice.command for each in MYTHUS.play.dues(scene) for choice in each.choices[:2]]
        is_due = due and chance.random() < 0.4
        command = chance.choice(due) if is_due else any_command(scene, chance)
        if command is None:
            continue
        try:
            with suppress(NeedsDie):
                resolve(command, scene, TypedDice())
        except Refusal:
            assert not is_due
            continue
        play = resolve(stored(command), scene, dice)  # a refusal after the first die would fail here
        command.summary(scene)
        if play.rulings and turn % 4 == 0:
            found = odds(command, scene).chances
            assert (sum(found.values()), play.verdicts[0] in found) == (1, True)
            play = resolve(command, scene, KeptDice(play.faces, dice), {0: chance.choice(play.rulings[0].among)})
        assert play.headline
        assert all(told(play))
        scene = MYTHUS.play.mend(play.scene)
        done.add(command.key)
        for figure in (scene[each] for each in play.touched):
            parts = figure.card, figure.status, figure.stance
            assert tuple(map(stored, parts)) == parts
            assert min(figure.kit.values()) >= 0
            (
                MYTHUS.display.badges(figure, scene.rules),
                MYTHUS.display.gauges(figure, scene.rules),
                MYTHUS.display.doing(scene, figure),
            )
        MYTHUS.display.timeline(scene, scene.figures, scene.figures)

    assert len(done) >= 10


def test_every_form_copes_with_no_answers():
    for scene in (brawl(), brawl(in_encounter=False), stage(artist())):
        for action in MYTHUS.play.actions.values():
            about, values = (scene, scene["kai"]) if issubclass(action, FigureAction) else (scene,), {}
            for field in action.fields(*about, values):
                assert field.name in action.__struct_fields__
                values[field.name] = None


@pytest.mark.parametrize("seed", range(5))
def test_the_due_strip_alone_fights_to_a_finish(seed):
    ready = {each.name: each for each in MYTHUS.cards.ready_made()}
    cast = [("kai", "party", "Martial artist"), ("one", "foes", "Watchman"), ("two", "foes", "Watchman")]
    scene = stage(
        *(
            Figure(id, id, side, ready[name].card, Status(), Stance(), ready[name].kit, played=id == "kai")
            for id, side, name in cast
        )
    )
    dice = RandomDice(seed)
    while (due := MYTHUS.play.dues(scene)[0]).text != "Nobody has a foe in sight":
        assert scene.move < 100
        scene = resolve(due.choices[0].command, scene, dice).scene

    assert len({each.side for each in scene.figures.values() if not out_of_fight(each, RULES)}) == 1


def test_the_reference_covers_every_action_table_row_and_option():
    articles = MYTHUS.reference.articles(RULES)
    sheets = [sheet for article in articles for sheet in article.sheets]

    def listed(part):
        return {each for topic in topics().values() for each in getattr(topic, part)}

    assert {action.rule for action in MYTHUS.play.actions.values()} <= {article.key for article in articles}
    assert (listed("options"), listed("conditions")) == (set(RULES.options), set(RULES.conditions))
    assert listed("tables") >= set(RULES.tables)
    assert {row.key for sheet in sheets for row in sheet.rows} == {"", *RULES.techniques, *RULES.weapons, *RULES.armour}
    assert all(len(row.cells) == len(sheet.columns) for sheet in sheets for row in sheet.rows)


def form_answers(rules, section, key):
    return {field.name: field.default for field in MYTHUS.reference.house_form(rules, section, key).fields}


def test_every_house_form_saved_untouched_changes_nothing():
    sheets = [sheet for article in MYTHUS.reference.articles(RULES) for sheet in article.sheets]
    parts = {(sheet.section, key) for sheet in sheets for key in (sheet.key, *(row.key for row in sheet.rows)) if key}
    for section, key in (*parts, ("options", "")):
        after = rulebook(MYTHUS.reference.amend({}, section, key, form_answers(RULES, section, key)))
        assert asdict(replace(after, numbers={})) == asdict(RULES)
        assert not any(after.numbers.values())
    assert MYTHUS.reference.house_form(RULES, "weapons", "spoon") is None


def test_the_house_defaults_are_one_page_labelled_as_ours():
    def marks(rules):
        page = next(each for each in MYTHUS.reference.articles(rules) if each.key == "defaults")
        assert {(sheet.section, sheet.key) for sheet in page.sheets} == {("defaults", "all")}
        return [row.mark for sheet in page.sheets for row in sheet.rows]

    values = form_answers(RULES, "defaults", "all")
    rules = rulebook(
        MYTHUS.reference.amend({}, "defaults", "all", values | {"states_recovery": 20, "parry_weapon": "2"})
    )

    assert marks(RULES) == ["our reading"] * len(values)
    assert (marks(rules).count("changed"), guard().card.rl(rules)) == (2, 16)
    with pytest.raises(Refusal) as refusal:
        MYTHUS.reference.amend({}, "defaults", "all", values | {"location_super": 9})
    assert refusal.value.field == "location_super"


def test_a_campaigns_own_weapon_is_priced_graded_and_wielded():
    spear = form_answers(RULES, "weapons", "") | {
        "name": "Spear",
        "damage": "3d6",
        "harms": ["pierce"],
        "wp": 5,
        "sf": 7,
        "price": 101,
    }
    house = MYTHUS.reference.amend({}, "weapons", "", spear)
    rules = rulebook(
        house := MYTHUS.reference.amend(
            house, "weapons", "own_001", form_answers(rulebook(house), "weapons", "own_001") | {"sf": 6}
        )
    )

    move = moves(artist(kit={"Spear (Exceptional)": 1}), rules)["pierce:Spear (Exceptional)"]

    assert (str(move.damage), move.step.sf, price("Spear (Poor)", rules)) == ("3D6+2", 5, 26)
    with pytest.raises(Refusal, match="name of its own"):
        MYTHUS.reference.amend(house, "weapons", "", spear)


def test_when_the_last_foe_falls_the_end_is_offered_and_nobody_is_asked_to_hold_back():
    scene = plan(
        plan(stage(artist("jab", steep=31), changed(dummy(), status={"damage": 89})), "jab", "jab"), actor="foe"
    )

    play = act(scene, "jab", HIT, NON, 1)

    assert told(play)[0] == "Foe is left helpless by Kai's Jab"
    assert [(due.text, due.may_finish) for due in MYTHUS.play.dues(play.scene)] == [("Nobody has a foe in sight", True)]


@pytest.mark.parametrize(("calling", "grapples"), [("grappler", True), ("brawler", False), ("stylist", False)])
def test_in_a_rehearsal_a_grappler_goes_for_a_sleeper_and_others_strike(calling, grapples):
    answers = {each.name: each.default for each in MYTHUS.cards.guide.questions(RULES)}
    card = MYTHUS.cards.guide.card(answers | {"calling": calling}, RULES)
    scene = stage(Figure("kai", "Kai", "party", card, Status(), Stance(), MYTHUS.kit.starting(card, RULES)), guard())
    series = Series(MYTHUS, Setup(scene, "party", 1), 1).play(10)

    beats = [beat for each in series.outcomes for beat in series.watch(each).log]
    said = {getattr(line, "text", "") for beat in beats for line in beat.lines}
    assert ("{who} grabs {target}" in said, "{who} falls unconscious" in said) == (grapples, grapples)
