"""Every action, kind of move and reaction against every state, as the text and our readings have it."""

from typing import get_args

import pytest
from msgspec.structs import replace

from rules.board.state import Board
from rules.dice.sources import RandomDice
from rules.engine.actions import FigureAction
from rules.engine.durations import Effect
from rules.engine.needs import LOOTING, WORKING_A_DOOR
from rules.engine.resolve import resolve
from rules.mythus.fight.acting import Act
from rules.mythus.fight.board import Stride
from rules.mythus.fight.planning import Plan
from rules.mythus.figure.condition import conditions, grip_conditions, pace
from rules.mythus.rulebook import rulebook
from rules.mythus.ruleset import MYTHUS
from rules.mythus.state.card import Skill
from rules.mythus.state.status import Hold
from rules.mythus.tables import Kind
from rules.mythus.turn.allowed import why_not_move
from rules.mythus.turn.moves import moves
from rules.refusal import Refusal
from tests.rules.mythus.dojo import MISS, RULES, act, artist, dummy, held, stage
from tests.rules.script import changed, sums, throw

# The columns of each table, in its groups. In a row, y is allowed and - is refused.
COLUMNS = (
    ("fit",),
    ("dead", "dying", "helpless", "unconscious", "yielded"),  # out of the fight
    ("stunned", "fumbled"),  # a stun is "delay before they can act", and a fumble loses the CT's actions
    ("held", "immobilized", "entangled"),  # "cannot initiate any sort of physical attack"
    ("holding", "sticking", "stuck"),  # in contact, and so going nowhere
    ("dazed", "prone", "disarmed", "broken_joint", "broken_ribs", "broken_neck"),  # only modifiers, or the referee's
    ("fleeing",),  # it attacks nobody
)
STATES = [state for group in COLUMNS for state in group]

ACTIONS = {
    # A choice takes no time.
    "plan": "y ----- yy yyy yyy yyyyyy y",
    "forgo": "y ----- yy yyy yyy yyyyyy y",
    "notice": "y ----- yy yyy yyy yyyyyy y",
    "give_up": "y ----- yy yyy yyy yyyyyy y",
    "defend": "y ----- yy yyy yyy yyyyyy y",
    # The held can still struggle, think and look.
    "act": "y ----- -- yyy yyy yyyyyy y",
    "check": "y ----- -- yyy yyy yyyyyy y",
    # These take a hand, and no attack.
    "equip": "y ----- -y --- yyy yyyyyy y",
    "break": "y ----- -y --- yyy yyyyyy y",
    "door": "y ----- -y --- yyy yyyyyy y",
    # Moving takes no attack either, so a fumble does not stop it.
    "step": "y ----- -y --- --- yyyyyy y",
    # These take a figure's whole attention.
    "light": "y ----- -- --- --- yyyyyy y",
    "kata": "y ----- -- --- --- yyyyyy y",
    "learn": "y ----- -- --- --- yyyyyy y",
    "design": "y ----- -- --- --- yyyyyy y",
    "craft": "y ----- -- --- --- yyyyyy y",
    "loot": "y ----- -- --- --- yyyyyy y",
    "deal": "y ----- -- --- --- yyyyyy y",
    "search": "y ----- -- --- --- yyyyyy y",
    "open_chest": "y ----- -- --- --- yyyyyy y",
    "take": "y ----- -- --- --- yyyyyy y",
    "drop": "y ----- -- --- --- yyyyyy y",
    "force": "y ----- -- --- --- yyyyyy y",
    "pick_lock": "y ----- -- --- --- yyyyyy y",
    "disarm_trap": "y ----- -- --- --- yyyyyy y",
    "talk": "y ----y yy yyy yyy yyyyyy y",
    "sway": "y ----- -- yyy yyy yyyyyy y",
    # Luck, letting go, keeping the books and the referee's hand need nothing of the figure.
    "spend_joss": "y yyyyy yy yyy yyy yyyyyy y",
    "release": "y yyyyy yy yyy yyy yyyyyy y",
    "set_status": "y yyyyy yy yyy yyy yyyyyy y",
    "harm": "y yyyyy yy yyy yyy yyyyyy y",
    "judge_design": "y yyyyy yy yyy yyy yyyyyy y",
}

# By kind: one such move, and its row.
MOVES = {
    "weapon": ("pierce:Dagger", "y ----- -- --- yyy yyyyyy -"),
    "thrown": ("thrown:Dagger", "y ----- -- --- yyy yyyyyy -"),
    "style": ("1_handed:Dagger", "y ----- -- --- yyy yyyyyy -"),
    "strike": ("jab", "y ----- -- --- yyy yyyyyy -"),
    "throw": ("scissors_sweep", "y ----- -- --- yyy yyyyyy -"),
    "grab": ("grab", "y ----- -- --- yyy yyyyyy -"),
    "hold": ("joint_lock", "y ----- -- --- yyy yyyyyy -"),
    "pick_up": ("pick_up", "y ----- -- --- yyy yyyyyy y"),
    "break_away": ("break_away", "y ----- -- --- yyy yyyyyy y"),
    # What the held may do.
    "escape": ("finger_peel", "y ----- -- yyy yyy yyyyyy y"),
    "reversal": ("reversal", "y ----- -- yyy yyy yyyyyy y"),
    "break_free": ("break_free", "y ----- -- yyy yyy yyyyyy y"),
    "sticky": ("sticky_hands", "y ----- -- yyy yyy yyyyyy y"),
    # It is only ever an answer to a hit.
    "block": ("martial_block", "- ----- -- --- --- ------ -"),
}

# By the name of the throw: the attack that calls for it, and its row. A holder's hands are busy, but it can fall.
REACTIONS = {
    "parry": ("jab", "y ----- -- --- -yy yyyyyy y"),
    "Martial Block": ("jab", "y ----- -- --- -yy yyyyyy y"),
    "Fall/Roll": ("scissors_sweep", "y ----- -- yyy yyy yyyyyy y"),
}

# Added to its own FAC, to a melee attack on it and to its initiative, and its yards in a CT of a usual 10.
MODIFIERS = dict.fromkeys(STATES, (0, 0, 0, 10)) | {
    "dead": (None, 20, None, None),
    "dying": (None, 20, None, None),
    "helpless": (None, 20, None, None),
    "unconscious": (None, 20, None, None),
    "yielded": (None, 0, None, None),
    "fleeing": (None, 0, 0, 10),
    "stunned": (None, 20, 0, 10),  # "dazed and prone for considerations of FAC penalties", and for nothing else
    "fumbled": (None, 0, 0, 10),
    "immobilized": (0, 20, 0, 10),
    "entangled": (-20, 20, 0, 10),
    "dazed": (-20, 0, 5, 5),
    "prone": (-20, 20, 0, 10),
}

TECHNIQUES = ("jab", "grab", "joint_lock", "finger_peel", "sticky_hands", "reversal", "fall_roll", "scissors_sweep")
# Given for a time, being disarmed also bars spare weapons. It has a test of its own.
TIMED = [key for key, each in RULES.conditions.items() if each.timed and key != "disarmed"]
CASES = [(state, False) for state in STATES] + [(state, True) for state in TIMED]


def master(id="kai", side="party"):
    kit = {"Dagger": 1, "Rod": 1}
    return artist(*TECHNIQUES, "1_handed", steep=60, id=id, side=side, kit=kit, joss=1, katas=("dagger",))


def alter(scene, who, **changes):
    return replace(scene, figures=scene.figures | {who: changed(scene[who], **changes)})


def putting(scene, state, timed=False):
    """The scene with Kai in this state, by its usual cause or as the referee gives it for a time."""
    if timed:
        return alter(scene, "kai", status={"effects": (Effect(state, "moves", 2),)})
    who, changes = {
        "fit": ("kai", {}),
        "dead": ("kai", {"status": {"fate": "dead"}}),
        "dying": ("kai", {"status": {"damage": 100}}),
        "helpless": ("kai", {"status": {"damage": 90}}),
        "dazed": ("kai", {"status": {"damage": 75}}),
        "unconscious": ("kai", {"status": {"asleep": 3}}),
        "stunned": ("kai", {"stance": {"delay": 3}}),
        "fumbled": ("kai", {"stance": {"fumbled": True}}),
        "held": ("kai", {"stance": {"held": Hold("other", 1, "Grab")}}),
        "immobilized": ("kai", {"stance": {"held": Hold("other", 1, "Half-Nelson", "immobilized")}}),
        "entangled": ("kai", {"stance": {"held": Hold("other", 1, "tangle", "entangled")}}),
        "holding": ("other", {"stance": {"held": Hold("kai", 1, "Grab")}}),
        "sticking": ("kai", {"stance": {"sticking": "other"}}),
        "stuck": ("other", {"stance": {"sticking": "kai"}}),
        "disarmed": ("kai", {"stance": {"dropped": ("Rod",)}}),
    }.get(state, ("kai", {"status": {"conditions": (state,)}}))
    return alter(scene, who, **changes)


def ready_for(what):
    """A scene in which nothing but Kai's state could stand in the way of this action or kind of move."""
    scene = stage(master(), master("foe", "foes"), dummy(id="other"))
    match what:
        case "learn" | "design" | "craft":
            scene = alter(scene, "kai", status={"ap": 2})
            return replace(scene, in_encounter=False, hour=168)
        case "judge_design":
            return alter(scene, "kai", status={"proposal": RULES.techniques["jab"]})
        case "break" | "release":
            return alter(scene, "foe", stance={"held": Hold("kai", 1, "Joint Lock", at_mercy=True)})
        case "hold" | "sticky":
            return alter(scene, "foe", stance={"held": Hold("kai", 1, "Grab")})
        case "escape" | "reversal" | "break_free":
            return alter(scene, "kai", stance={"held": Hold("foe", 1, "Grab")})
        case "break_away":
            return alter(scene, "foe", stance={"sticking": "kai"})
        case "light":
            return alter(scene, "kai", kit=scene["kai"].kit | {"Torch": 1})
        case "pick_lock":
            return alter(scene, "kai", kit=scene["kai"].kit | {"Lock picks": 1})
        case "pick_up":
            return alter(scene, "kai", stance={"dropped": ("Rod",)})
        case "step":
            return replace(alter(scene, "kai", at=(1, 1)), board=Board(laid=True))
    return scene


def expected(row):
    cells = dict(zip(STATES, row.replace(" ", ""), strict=True))
    return {(state, timed): cells[state] == "y" for state, timed in CASES}


def succeeds(attempt, *arguments):
    try:
        attempt(*arguments)
    except Refusal:
        return False
    return True


def may(key, scene):
    kai = scene["kai"]
    if key in ("door", "loot"):
        return not MYTHUS.play.gate.why_not(WORKING_A_DOOR if key == "door" else LOOTING, scene, kai)
    if key == "deal":
        return succeeds(MYTHUS.trade.dealing, scene, kai)
    if key == "step":
        return succeeds(throw, scene, Stride(actor="kai", to=(2, 1)))
    return not MYTHUS.play.actions[key].why_not(scene, kai)


def test_the_tables_leave_out_no_action_kind_of_move_or_condition():
    figure_actions = [each for each in (*MYTHUS.play.actions.values(), Stride) if issubclass(each, FigureAction)]
    kinds = {*get_args(Kind), *(move.kind for move in moves(master(), RULES).values())} - {"kata"}  # Kata is an action

    assert set(ACTIONS) == {each.key for each in figure_actions} | {"door", "loot", "deal"}
    assert set(MOVES) == kinds
    assert set(STATES) == {"fit", *RULES.conditions}
    assert all(each.gate is MYTHUS.play.gate and "requires" in vars(each) for each in figure_actions)


@pytest.mark.parametrize(("state", "timed"), CASES[1:])
def test_each_column_is_the_state_that_it_names(state, timed):
    scene = putting(ready_for("act"), state, timed)

    assert conditions(scene["kai"]) + grip_conditions(scene, scene["kai"]) == [state]


@pytest.mark.parametrize("key", ACTIONS)
def test_every_action_against_every_state(key):
    assert {case: may(key, putting(ready_for(key), *case)) for case in CASES} == expected(ACTIONS[key])


@pytest.mark.parametrize("kind", MOVES)
def test_every_kind_of_move_against_every_state(kind):
    using, row = MOVES[kind]
    command = Act(actor="kai", target="foe", using=using)
    assert moves(master(), RULES)[using].kind == kind

    found = {case: succeeds(resolve, command, putting(ready_for(kind), *case), RandomDice(1)) for case in CASES}

    assert found == expected(row)


@pytest.mark.parametrize("kind", MOVES)
def test_a_move_can_be_planned_if_it_could_be_made_once_a_stun_is_served(kind):
    using, row = MOVES[kind]
    command, allowed = Plan.of("kai", "foe", [using]), expected(row)

    found = {case: succeeds(resolve, command, putting(ready_for(kind), *case), RandomDice(1)) for case in CASES}

    assert found == allowed | {("stunned", False): allowed["fit", False]}


@pytest.mark.parametrize("name", REACTIONS)
def test_every_reaction_against_every_state(name):
    using, row = REACTIONS[name]
    scene = alter(ready_for("act"), "kai", status={"guard": "always"})
    if name == "parry":
        scene = alter(scene, "kai", card={"skills": (Skill("Combat, Hand Weapons", 60),), "techniques": ()})

    def reacts(case):
        dice = RandomDice(1)
        play = resolve(Act(actor="foe", target="kai", using=using, bonus=50), putting(scene, *case), dice)
        assert play.faces[0].value < 96
        return any(face.die.purpose == name for face in play.faces)

    assert {case: reacts(case) for case in CASES} == expected(row)


@pytest.mark.parametrize(("state", "timed"), CASES)
def test_whatever_the_due_strip_offers_passes_the_gate(state, timed):
    scene, dice = ready_for("act"), RandomDice(2)
    for who, foe in (("kai", "foe"), ("foe", "kai"), ("other", "kai")):
        scene = resolve(Plan.of(who, foe, ["jab"] if who == "kai" else []), scene, dice).scene
    scene = resolve(MYTHUS.play.actions["set_status"](actor="kai"), putting(scene, state, timed), dice).scene

    offered = [choice.command for due in MYTHUS.play.dues(scene) for choice in due.choices]

    assert offered
    assert all(succeeds(resolve, each, scene, dice) for each in offered)


@pytest.mark.parametrize(("state", "timed"), CASES)
def test_what_each_state_adds(state, timed):
    own, exposed, initiative, yards = MODIFIERS[state]
    scene = putting(alter(ready_for("escape"), "foe", stance={"start": 0}), state, timed)
    if state not in ("held", "immobilized", "entangled") or timed:
        scene = alter(scene, "kai", stance={"held": Hold("other", 1, "Grab")})
    scene = alter(scene, "other", stance={"sticking": ""})

    assert sum(sums(act(scene, "jab", MISS + 1, actor="foe", target="kai"), "FAC").values()) == 70 + exposed
    if own is not None:
        assert sum(sums(act(scene, "finger_peel", MISS), "FAC").values()) == 60 + own
    if initiative is not None:
        assert sum(sums(throw(scene, Plan(actor="kai"), 5), "initiative").values()) == -12 + initiative
        assert pace(scene["kai"], RULES) == yards


def test_a_campaigns_numbers_for_states_hold_and_each_counts_once():
    house = {"numbers": {"states": {"dazed": -7, "prone": -11, "exposed": 13, "slow": 2}}}
    kai = changed(held(master(), "foe", state="entangled"), status={"damage": 75, "conditions": ("prone",)})
    scene = stage(kai, master("foe", "foes"), house=house)
    page = next(each for each in MYTHUS.reference.articles(rulebook(house)) if each.key == "damage")
    rows = {row.cells[0]: row.cells[2:] for row in page.sheets[-1].rows}

    assert sums(act(scene, "finger_peel", MISS), "FAC") == {"STEEP": 60, "dazed": -7, "prone": -11}
    assert sums(act(scene, "jab", MISS, actor="foe", target="kai"), "FAC") == {"STEEP": 60, "Jab": 10, "foe prone": 13}
    assert sums(throw(scene, Plan(actor="kai"), 5), "initiative")["dazed"] == 2
    assert rows["Dazed"] == ("−7 to its FAC; +2 to initiative; −50% of Move", "When damage is healed to below WL")
    assert rows["Stunned"][0].startswith("−18 to its FAC; +13 to melee attacks on it; cannot act")


def test_a_condition_that_no_code_names_is_obeyed():
    blinded = {"label": "blinded", "help": "", "forbids": ["see"], "attack": -30}
    rules = replace(RULES, conditions=RULES.conditions | {"blinded": type(RULES.conditions["prone"])(**blinded)})
    scene = replace(putting(ready_for("act"), "blinded", timed=True), rules=rules)

    assert sums(act(scene, "jab", MISS), "FAC")["blinded"] == -30
    with pytest.raises(Refusal, match="Kai is blinded, and cannot see"):
        act(scene, "thrown:Dagger")


def test_a_plan_may_go_on_from_an_escape_to_an_attack():
    scene, known = ready_for("escape"), moves(master(), RULES)

    assert why_not_move(scene, scene["kai"], known["jab"], "foe") == "Kai is held, and cannot attack."
    assert not why_not_move(scene, scene["kai"], known["jab"], "foe", [known["finger_peel"]])


@pytest.mark.parametrize("action", [Plan, Act])
@pytest.mark.parametrize("planned", [[], ["jab"]])
def test_a_grabbed_figures_form_begins_with_an_escape(action, planned):
    scene = throw(ready_for("act"), Plan.of("kai", "foe", planned), 5).scene
    scene, values = act(scene, "grab", 10, actor="foe", target="kai").scene, {}

    for field in action.fields(scene, scene["kai"], values):
        values[field.name] = field.default

    assert values["first" if action is Plan else "using"] == "reversal:joint_lock"
