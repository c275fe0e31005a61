"""Each Mythus action, through the panel, in an order in which each makes a later one possible."""

from rules.mythus.ruleset import MYTHUS
from tests import factories
from tests.characters.plans.planning import add_plan
from tests.encounters.boards import draw, lay_without_sight, put
from tests.encounters.things import fill
from tests.mythus.conftest import add_persona
from tests.state import fresh, game_state, last_entry

HIT, NON_VITAL = 20, 90


def test_every_action_is_carried_out_undone_and_redone(
    campaign, referee, player, party, ilse, watchman_type, between_fights, dice
):
    oru = add_persona(referee, "Oru", "Master", card={"designs": ()}, party_id=party.pk)
    sergeant = add_persona(referee, "Sergeant", "Armar")
    table, done = between_fights, set()

    def do(person, actor, key, *faces, says, **answers):
        before = game_state()
        dice(*faces)
        person.act(table, actor, key, **answers)
        entry, after = last_entry(), game_state()
        assert entry.kind == key
        assert says in referee.get("table", table)
        assert referee.post("undo", entry, through=entry.uuid).status == 204
        assert game_state() == before, key
        assert referee.get("table", table).button("/redo/").send().status == 204
        assert game_state() == after, key
        done.add(key)

    referee.get("table", table)
    do(referee, None, "roll_joss", 6, says="Joss is rolled for 1 figure")
    do(player, ilse, "check", 70, skill="Acrobatics", difficulty="moderate", says="tries Acrobatics: success")
    do(player, ilse, "spend_joss", purpose="an open window", says="trusts to Joss: an open window")
    do(player, ilse, "kata", 40, says="performs a Kata with Bo stick: success")
    do(player, ilse, "equip", wielding="-", says="stands ready with bare hands")
    ilse.items.create(name="Torch", count=1)
    do(player, ilse, "light", says="Ilse lights the torch")
    do(player, ilse, "defend", guard="never", says="changes guard")
    do(referee, ilse, "set_status", ap=1, says="AP in hand, 0 → 1")
    do(referee, None, "reward", joss=1, says="Ilse gains 1 Joss")
    referee.post("award", who=ilse, points=1, reason="practice")
    do(referee, None, "pass_hours", weeks=1, says="7 days pass")
    add_plan(player, ilse, "martial_arts", points=2)
    referee.act(table, None, "pass_hours", weeks=2)
    do(player, ilse, "learn", technique="hip_throw", says="now knows Hip Throw")
    do(referee, oru, "design", area="5", name="Reed", damage="2d8", says="Oru proposes a new technique")
    do(referee, oru, "judge_design", approve=True, says="approves Oru's technique")

    assert "Martial Arts 44" in player.get("character", ilse)
    assert "Leg Sweep, Hip Throw, Shoulder Throw" in player.get("character", ilse)
    assert "Own technique: Reed (Empty Hands Sparring): 2D8, cost 5" in referee.get("character", oru)
    assert fresh(sergeant).read_card(campaign).joss == 3

    table = factories.EncounterFactory(by=referee.member, party=party)
    (foe,) = factories.add_figures(referee.member, table, watchman_type)
    factories.start(referee.member, table)
    do(referee, None, "initiative", 5, 5, says="Initiative is thrown")
    do(player, ilse, "plan", 1, first="grab", second="joint_lock", third="", says="Grab, Joint Lock")
    do(player, ilse, "act", HIT, using="grab", says="Ilse grabs Watchman")
    do(referee, ilse, "act", HIT, using="joint_lock", says="gets Watchman in a Joint Lock")
    do(referee, foe, "act", 90, 5, using="break_free", says="at Ilse's mercy")
    do(player, ilse, "break", says="leaves Watchman maimed in a joint")
    do(player, ilse, "release", says="Ilse lets go")
    do(referee, oru, "forgo", says="Oru holds back")
    do(referee, foe, "harm", NON_VITAL, points=12, harm="fire", location="", says="PD 7/80")
    do(referee, oru, "notice", 90, says="Oru notices nothing")
    do(referee, foe, "give_up", says="Watchman yields")
    lay_without_sight(referee, table, 20, 10)
    put(referee, table, ilse, "5 5")
    put(referee, table, foe, "8 5")
    ilse.items.create(name="Lock picks", count=1)
    fill(referee, table, draw(referee, table, "chest", "5 6"), goods="2 Gem", coins="7", locked=True)
    draw(referee, table, "trap", "5 4")
    do(player, ilse, "open_chest", says="tries the chest, which is locked")
    for key, face, says in (
        ("search", 1, "Ilse finds a trap"),
        ("disarm_trap", 1, "Ilse disarms the trap"),
        ("pick_lock", 90, "fails to pick the lock"),
        ("force", 1, "forces the chest open"),
    ):
        do(player, ilse, key, face, says=says)
        assert "no time left in this CT" in player.get("panel", table, actor=ilse, action="search")
        referee.end_move(table)
    do(player, ilse, "take", says="Ilse takes Gem × 2 and 7 BUCs")
    do(player, ilse, "drop", item="Gem", says="Ilse drops Gem")
    do(player, ilse, "talk", target=foe.pk, says="Ilse talks to Watchman")
    do(player, ilse, "sway", 1, target=foe.pk, manner="coerce", says="is coerced by Ilse")
    do(referee, None, "pass_moves", cts=2, says="2 CTs pass")
    referee.end_move(table)
    done.add(last_entry().kind)
    assert referee.post("encounter-step", table, step="finish").status < 400
    done.add(last_entry().kind)

    assert done == set(MYTHUS.play.actions) - {"craft"}  # which is a plan
