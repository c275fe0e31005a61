"""Each operation of the API."""

from encounters.models import HeldOrder
from tests.api import Program
from tests.bench.wide.rows.declaring import BOTH, EITHER, PLAYER, Rows, its, values_in
from tests.bench.wide.rows.play import with_throw, with_undone
from tests.bench.wide.situations import by_post, exploring, fighting, in_camp, with_no_referee
from tests.encounters.boards import place_of
from tests.state import fresh, last_entry

camp, fight, post, delve, alone = ROWS = [
    Rows(each) for each in (in_camp, fighting, by_post, exploring, with_no_referee)
]


def program_of(w, me, encounter):
    program = Program(me, encounter_id=encounter)
    me.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {program.token}"
    program.client = me.client
    return program


def call(rows, method, names, values=None, **options):
    """`values` may be a function of the world and the program, for those that an earlier answer gives."""
    for name in names.split():

        def ask(w, me, name=name):
            program = program_of(w, me, w.board if rows is delve or rows is alone else w.encounter)
            program(name, **values(w, program) if callable(values) else values_in(w, values or {}))

        rows.add(method, f"api:{name}", ask, **options)


def a_shot(w, program):
    asked = {"action": "shoot", "figures": [w.hero], "answers": {"target": w.foe}}
    return asked | {"move": 1, "guard": program("price_action", **asked)["guard"]}


def a_die(w, program):
    [throw] = program("read_encounter")["throws"]
    return {"throw_id": w.throw, "step": throw["step"], "answer": [3]}


def a_deed(w, program):
    offered = program("list_deeds", figure=w.hero)
    deed = next(each for each in offered["deeds"] if not each["why_not"])
    where = {"figure": w.hero, "start": offered["start"], "move": offered["move"]}
    return where | {name: deed[name] for name in ("key", "target", "guard")}


def a_held_order(w, program):
    w.referee.act(w.encounter, w.pairs[1][1].character_id, "fight", targets=w.friend)
    return {"held_id": HeldOrder.objects.get(encounter=w.encounter)}


def a_walk(w, program):
    start, to = place_of(w.board, w.hero), [each + 1 for each in w.entrance]
    return {"figure": w.hero, "start": start, "to": to, "move": fresh(w.board).move, "together": True}


def a_walk_taken(w, program):
    program("walk", **a_walk(w, program))
    return {"entry": last_entry(place=w.board.pk, chained=True, for_everyone=True).uuid}


def entry(w):
    return w.entry.uuid


call(camp, "GET", "list_campaigns read_campaign list_parties list_cards list_pages list_encounters read_log", by=BOTH)
call(camp, "GET", "read_card", {"card_id": its.hero}, rules=EITHER)
call(camp, "GET", "read_kit read_purse", {"holder_id": its.hero})
call(camp, "GET", "read_page", {"page_id": its.page}, by=BOTH)

call(fight, "GET", "read_encounter read_board", by=BOTH, rules=EITHER)
call(fight, "GET", "read_figure", {"figure_id": its.foe}, by=BOTH)
call(fight, "GET", "list_actions list_deeds", {"figure": its.hero}, by=PLAYER)
call(fight, "GET", "read_action", {"figure": its.hero, "action": "shoot"}, by=PLAYER)
shot = {"action": "shoot", "figures": lambda w: [w.hero], "answers": lambda w: {"target": w.foe}}
call(fight, "POST", "price_action", shot, by=PLAYER, writes=False)
call(fight, "POST", "take_action", a_shot, by=PLAYER)
call(fight, "GET", "price_due", {"key": its.due})
call(fight, "POST", "settle", {"key": its.due, "move": 1})
call(fight, "POST", "settle_all", lambda w, program: {"guard": program("read_encounter")["due_guard"]}, exempt=True)
call(fight, "POST", "give_dice", a_die, given=with_throw, by=PLAYER)
call(fight, "POST", "play_by_orders", {"figures": lambda w: [w.hero], "move": 1}, by=PLAYER)
call(fight, "POST", "end_move", {"move": 1})
call(fight, "GET", "measure_move", {"figure": its.hero, "x": 4, "y": 4}, by=PLAYER)
call(fight, "POST", "move_figure", {"figure": its.hero, "start": [2, 2], "to": [4, 4], "move": 1}, by=PLAYER)
call(fight, "POST", "take_deed", a_deed, by=PLAYER)
call(fight, "POST", "chat", {"text": "Hold the ford!"}, by=PLAYER)
call(fight, "GET", "preview_undo", {"entry_id": entry})
call(fight, "POST", "undo", {"entry_id": entry, "through": entry})
call(fight, "POST", "redo", {"entry_id": lambda w: w.undoing.uuid}, given=with_undone)
call(post, "POST", "say_done", {"move": 1}, by=PLAYER)
call(post, "POST", "cancel_held", a_held_order)
call(delve, "GET", "read_board", by=BOTH)
call(delve, "POST", "walk", a_walk, by=PLAYER)
call(delve, "POST", "take_exit", {"exit_id": its.stairs}, by=PLAYER)
call(alone, "POST", "take_back_request", a_walk_taken, by=PLAYER)
