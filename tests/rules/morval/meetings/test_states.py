"""Every action against every state. The table is written from the rule text and our readings, not from the code."""

import pytest
from msgspec.structs import replace

from rules.board.state import Feature
from rules.morval.board.going import Go
from rules.morval.figure.gate import GATE
from rules.morval.ruleset import MORVAL
from rules.morval.state.effect import Casting, Effect
from rules.morval.state.nerve import Morale
from tests.rules.morval.cast import RULES
from tests.rules.morval.meetings.staging import (
    FIGURE_ACTIONS,
    FOE,
    HERO,
    at,
    cloud,
    fighting,
    in_state,
    on_board,
    refusal,
    wall,
    with_areas,
    with_effects,
)
from tests.rules.script import changed

# Each column of the table, with the states that it stands for.
STATES = {
    # The text gives these only modifiers, or nothing.
    "free": """wounded bandaged tired dazed demoralised nauseous buffeted blown_over dazzled charmed hostile clinging
        scrying soothed forgetful blushing revolted foaming knitted disguised linked persuaded cowed coerced
        sunk_marsh sunk_roped sunk_laden sunk_unclothed""",
    "dead": "dead",
    "out": "stunned paralysed prostrate fainted delirious asleep comatose",  # "helpless"
    "sunk": "floundering",
    "down": "collapsed crippled",  # "can only speak"; "cannot fight"
    "held": "captured surrendered",  # they can plead, but nobody fears them
    "fear": "terrified",  # "can only dodge", or get away
    "flee": "routed fled stampeding carried_off",  # they run at double rate, and do nothing else
    "back": "retreating",  # it falls back and starts no melee, but can shoot as it goes
    "halt": "standing",  # "stand two moves"
    "busy": "distracted indulging",  # "moves wasted"
    "gig": "giggling",  # "cannot fire"
    "drop": "dropped_weapon",  # what was in its hands is on the ground
    "load": "reloading",
    "dumb": "dumb",
    "dark": "blinded",
    "gid": "giddy",  # throws for its distance
    "lev": "levitating",
    "done": "acted",  # one spell, shot, deal or question in a move
    "mel": "in_melee",
    "paws": "beast",  # no hands and no language
}

TABLE = """
               free dead out  sunk down held fear flee back halt busy gig  drop load dumb dark gid  lev  done mel  paws
fight          y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    y    y
fight_back     y    .    .    .    .    .    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
engage         y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    y    y
break_off      y    .    .    .    .    .    y    y    y    .    .    y    y    y    y    y    y    y    y    y    y
equip          y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    y    y    y
light          y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    y    .    .
first_aid      y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    .    .
shoot          y    .    .    .    .    .    .    .    y    y    .    .    .    .    y    .    y    y    .    .    y
drop_stone     y    .    .    .    .    .    .    .    y    y    .    .    .    y    y    .    y    y    .    .    .
cast           y    .    .    .    .    .    .    .    y    y    .    y    y    y    .    .    y    y    .    y    y
use_artefact   y    .    .    .    .    .    .    .    y    y    .    y    y    y    y    .    y    y    .    y    y
hold_spell     y    .    .    .    .    .    .    .    y    y    .    y    y    y    y    y    y    y    y    y    y
release_spell  y    .    .    .    .    .    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
end_spell      y    .    .    .    .    .    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
spell_move     y    .    .    .    .    .    y    y    y    .    .    y    y    y    y    y    y    y    y    .    y
breathe_gas    y    .    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
rally          y    .    .    .    .    .    y    -    -    -    y    y    y    y    y    y    y    y    y    y    y
move           y    .    .    .    .    .    y    y    y    .    .    y    y    y    y    y    .    .    y    .    y
step           y    .    .    .    .    .    y    y    y    .    .    y    y    y    y    y    .    .    y    .    y
step_closer    y    .    .    .    .    .    .    .    .    .    .    y    y    y    y    y    .    .    y    .    y
rest           y    .    y    .    y    y    y    .    y    y    y    y    y    y    y    y    y    y    .    .    y
toil           y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    .    y
high_jump      y    .    .    .    .    .    y    y    y    .    .    y    y    y    y    y    y    y    y    .    y
wide_jump      y    .    .    .    .    .    y    y    y    .    .    y    y    y    y    y    y    y    y    .    y
wade           y    .    .    .    .    .    y    y    y    .    .    y    y    y    y    y    y    .    y    .    y
flounder       y    .    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
breach         y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    .    y
saw_bolt       y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    .    .
set_fire       y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    y    .
throw_fire     y    .    .    .    .    .    .    .    .    y    .    .    .    y    y    .    y    y    .    .    .
fall           y    .    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    .    y    y    y
spot_trap      y    .    .    .    .    .    y    y    y    y    y    y    y    y    y    .    y    y    y    y    y
offer_drug     y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    .    .
antidote       y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    .    .
vomit          y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    .    .
give_dose      y    .    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
charm          y    .    .    .    y    y    .    .    y    y    .    y    y    y    .    y    y    y    .    y    .
distract       y    .    .    .    y    y    .    .    y    y    .    y    y    y    .    y    y    y    .    y    .
coerce         y    .    .    .    y    .    .    .    y    y    .    y    y    y    .    y    y    y    .    y    .
talk           y    .    .    .    y    y    .    .    y    y    .    y    y    y    .    y    y    y    y    y    .
search         y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    .    y    y    .    .    y
open_chest     y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    y    .    .
take           y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    y    .    .
drop           y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    y    .    .
pick_lock      y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    .    .    .
disarm_trap    y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    .    y    y    .    .    .
skill          y    .    .    .    .    .    .    .    .    y    .    y    y    y    y    y    y    y    y    y    y
weakness       y    .    .    .    .    .    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
notice         y    .    .    .    .    .    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
plain_throw    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
set_status     y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y    y
"""
# A dash is a meeting that cannot arise: a figure has one result of morale at a time, and rallies only from a rout.

COLUMNS, *ROWS = (line.split() for line in TABLE.strip("\n").splitlines())
EXPECTED = {row[0]: dict(zip(COLUMNS, row[1:], strict=True)) for row in ROWS}
CLING = Casting("cling", "hero", 4, 1, serial=2)

# Each row's action and answers, where they are not just its key and none.
COMMANDS = {
    "fight": {"targets": ("bandit",)},
    "fight_back": {"key": "fight", "targets": ("bandit",)},
    "engage": {"targets": ("bandit",)},
    "equip": {"weapon": "axe"},
    "light": {"deed": "kindle:Torch"},
    "first_aid": {"patient": "bandit"},
    "shoot": {"target": "bandit", "weapon": "latch_crossbow"},
    "drop_stone": {"target": "bandit", "inches": 2},
    "cast": {"spell": "magic_bolt", "target": "bandit"},
    "use_artefact": {"spell": "magic_bolt", "target": "bandit"},
    "hold_spell": {"which": "bandit:clinging:lasting"},
    "release_spell": {"which": "bandit:clinging:lasting"},
    "end_spell": {"which": "bandit:clinging:lasting"},
    "breathe_gas": {"cloud": "spell-1"},
    "move": {"gait": "run"},
    "step": {"to": (10, 7), "gait": "run"},
    "step_closer": {"key": "step", "to": (10.1, 10), "gait": "run"},
    "high_jump": {"inches": 0.2},
    "wide_jump": {"inches": 0.2},
    "breach": {"obstacle": "door", "tool": "axe"},
    "saw_bolt": {"obstacle": "door"},
    "set_fire": {"implement": "held:torch", "target": "bandit"},
    "throw_fire": {"key": "set_fire", "implement": "projected:fire_pot", "target": "bandit"},
    "offer_drug": {"victim": "bandit", "kind": "poison", "strength": 1},
    "antidote": {"patient": "hero"},
    "vomit": {"patient": "hero"},
    "give_dose": {"kind": "poison", "strength": 1},
    "charm": {"victim": "bandit"},
    "distract": {"victim": "bandit"},
    "coerce": {"victim": "bandit"},
    "talk": {"target": "bandit"},
    "open_chest": {"thing": "thing"},
    "take": {"thing": "thing"},
    "drop": {"item": "Torch"},
    "pick_lock": {"thing": "thing"},
    "disarm_trap": {"thing": "thing"},
    "skill": {"trait": "Tracker: +3 needs 5+"},
    "weakness": {"trait": "Cruelty: D10 −4 moves"},
    "plain_throw": {"needs": 5},
    "set_status": {"rounds": 1},
}
THINGS = {"open_chest": "chest", "take": "goods", "pick_lock": "chest", "disarm_trap": "trap"}


def command_for(row):
    answers = dict(COMMANDS.get(row, {}))
    key = answers.pop("key", row)
    return (FIGURE_ACTIONS | {"step": Go})[key](actor="hero", **answers)


def scene_for(row, state):
    """The hero stands between a door and a foe, with whatever the row's action needs besides."""
    hero = at(HERO, 10)
    foe = with_effects(at(FOE, 11.2), Effect("clinging", casting=replace(CLING, held=row == "release_spell")))
    if row == "rally":
        hero = changed(hero, stance={"morale": Morale("routed", rally_on=5)})
    if row in ("spell_move", "flounder"):
        hero = with_effects(hero, Effect("giddy" if row == "spell_move" else "floundering"))
    if row in ("fight_back", "break_off") or state == "in_melee":
        hero, foe = fighting(hero, foe)
    if state == "acted":
        hero = changed(hero, stance={"acted": "spoken"})
    elif state == "beast":
        hero = changed(hero, card={"nature": "beast"})
    elif state != "in_melee":
        hero = in_state(hero, state)
    if row in THINGS:
        thing = Feature("thing", THINGS[row], "spot", ((10, 11),), locked=row == "pick_lock", coins=1)
        return on_board(replace(hero, kit=hero.kit | {"Lock picks": 1}), foe, thing)
    return with_areas(on_board(hero, foe, wall(9.4, "door", bolted=True)), cloud("stun_gas", 40, 2))


@pytest.mark.parametrize("row", EXPECTED)
def test_an_action_is_allowed_in_exactly_these_states(row):
    wrong = {}
    for column, cell in EXPECTED[row].items():
        for state in STATES[column].split():
            reason = refusal(scene_for(row, state), command_for(row))
            if cell != "-" and bool(reason) != (cell == "."):
                wrong[state] = reason or "allowed"

    assert wrong == {}


def test_the_table_has_every_action_and_every_condition():
    assert {command_for(row).key for row in EXPECTED} == {*FIGURE_ACTIONS, Go.key}
    assert list(STATES) == COLUMNS
    assert sorted(" ".join(STATES.values()).split()) == sorted([*RULES.conditions, "acted", "in_melee", "beast"])


def test_every_action_passes_the_rule_sets_own_gate():
    assert {each.gate for each in (*FIGURE_ACTIONS.values(), Go)} == {GATE} == {MORVAL.play.gate}


def test_a_refusal_names_the_state_and_what_it_rules_out():
    assert refusal(scene_for("coerce", "terrified"), command_for("coerce")) == (
        "Hero is terrified, and cannot talk anyone round."
    )
    assert refusal(scene_for("step_closer", "terrified"), command_for("step_closer")) == (
        "Hero is terrified, and cannot move towards a foe."
    )


def test_a_hidden_foe_does_not_bar_the_way_of_one_who_flees():
    scene = on_board(in_state(at(HERO, 10), "terrified"), at(FOE, 14), at(FOE, 6, id="lurker", hidden=True))

    assert refusal(scene, Go(actor="hero", to=(7, 10))) == ""
    assert "towards a foe" in refusal(scene, Go(actor="hero", to=(15, 12)))  # it would pass him on the way


def test_a_figure_that_is_taken_is_captured_and_no_longer_surrendering():
    taken = with_effects(in_state(HERO, "surrendered"), Effect("captured"))

    assert [each.label for each in MORVAL.display.badges(taken, RULES)] == ["captured"]
