"""Every operation, as each of the cast. A new one fails here until someone states who may use it."""

from uuid import UUID, uuid4

from django.db import transaction

from campaigns.people.services import remove
from morval_site.api.routes import openapi, urlpatterns
from tests.api import Program, operations
from tests.campaigns.test_access import furnish, routes
from tests.driver import Person
from tests.state import everything_stored

ACCESS = {
    "member": """
        list_campaigns read_campaign list_parties list_cards read_card read_kit read_purse list_pages read_page
        list_encounters read_encounter read_figure list_actions read_action price_action take_action
        price_due settle give_dice say_done cancel_held play_by_orders
        read_board measure_move move_figure walk list_deeds take_deed take_exit read_log chat take_back_request
    """.split(),  # noqa: SIM905
    "referee": ["settle_all", "end_move", "preview_undo", "undo", "redo"],
}


def furnished(referee):
    """The player, and all that an address can name."""
    player, ids = furnish(referee)
    referee.post("set-out", ids["encounter_id"], who=ids["character_id"], points="3 3")
    referee.post("set-out", ids["encounter_id"], who=ids["figure_id"], points="4 3")
    return player, ids | {
        "card_id": ids["character_id"],
        "exit_id": ids["place_id"],
        "action": "fight",
        "held_id": str(uuid4()),
    }


def well_formed(name, ids):
    """Values with which an operation gets as far as its service."""
    hero, described = ids["character_id"], operations()[name].described
    values = {"move": 1, "figure": hero, "figures": [hero], "start": [3, 3], "to": [3, 6], "x": 3, "y": 6}
    values |= {"key": "k", "guard": "g", "step": "s", "answer": "one", "text": "Hello"}
    values |= {"through": ids["entry_id"], "entry": ids["entry_id"]}
    wanted = {each["name"] for each in described["parameters"] if each["in"] == "query"}
    if "requestBody" in described:
        schema = described["requestBody"]["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        body = openapi()["components"]["schemas"][schema]
        wanted = {*body.get("required", ()), *body["properties"].keys() & {"figures"}}
    return {each: values[each] for each in wanted & values.keys()}


def statuses(program, ids, names=None, **instead):
    found = {}
    for name in names or operations():
        with transaction.atomic():
            found[name] = program.send(name, **well_formed(name, ids), **instead).status_code
            transaction.set_rollback(True)
    return found


def test_every_route_is_described_and_states_who_may_use_it():
    served = {route.name for route, _ in routes(urlpatterns)} - {"api-root"}
    assert served == operations().keys() == {*ACCESS["member"], *ACCESS["referee"]}


def test_nobody_gets_further_than_is_stated(referee, other_player, outsider):
    player, ids = furnished(referee)
    gone, reader = Program(other_player, **ids), Program(referee, may_write=False, **ids)
    remove(referee.member, uuid4(), other_player.member.pk)
    with_a_cookie = Program(referee, **ids)
    with_a_cookie.client = referee.client
    commands = [name for name, each in operations().items() if each.is_command]

    assert set(statuses(gone, ids).values()) == set(statuses(with_a_cookie, ids).values()) == {401}
    abroad = statuses(Program(outsider, **ids), ids)
    assert {name for name, status in abroad.items() if status != 404} == {"list_campaigns"}
    assert [name for name, status in statuses(reader, ids).items() if status == 403] == commands
    as_player, as_referee = statuses(Program(player, **ids), ids), statuses(Program(referee, **ids), ids)
    assert {*as_player.values(), *as_referee.values()} == {200, 404, 409}
    missing = {"take_exit"}  # the place is no exit
    assert {name for name, status in as_player.items() if status == 404} == {*ACCESS["referee"], *missing}
    assert {name for name, status in as_referee.items() if status == 404} == missing


def test_what_only_reads_changes_nothing(referee):
    _, ids = furnished(referee)
    program = Program(referee, may_write=False, **ids)
    program("list_encounters")  # the standing table is laid at the first visit
    before = everything_stored()

    for name in operations():
        program.send(name, **well_formed(name, ids))

    assert everything_stored() == before


def test_an_id_from_another_campaign_is_not_found(referee, outsider):
    _, ours = furnished(referee)
    _, theirs = furnished(Person(outsider.member.campaign, outsider.user, outsider.member))
    program = Program(referee, **ours)

    for name, operation in operations().items():
        for each in (each for each in operation.ids if isinstance(ours[each], UUID)):
            # A throw that is gone, wherever it was, has had its die.
            assert statuses(program, ours, [name], **{each: theirs[each]}) == {name: 409 if each == "throw_id" else 404}


def test_a_player_cannot_act_for_another(referee, other_player):
    _, ids = furnished(referee)
    program, before = Program(other_player, **ids), everything_stored()

    for name in operations():
        if (values := well_formed(name, ids)).keys() & {"figure", "figures"}:
            assert program.error(name, **values)["status"] in (404, 409), name

    assert everything_stored() == before
