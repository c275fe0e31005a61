"""Every route, as each of the cast. A new route fails here until someone states who may use it."""

from uuid import UUID, uuid4

import pytest
from django.urls import URLResolver, get_resolver, reverse

from characters.models import Proposal
from encounters.board import services as boards
from encounters.board.laying import lay
from encounters.models import UnfinishedThrow
from tests import factories
from tests.campaigns.journal.writing import illustrated_page
from tests.driver import Person
from tests.encounters.adventuring import add_place
from tests.encounters.effects.preparing import add_table, add_trigger
from tests.encounters.passing_time.calendar import add_event
from tests.rehearsals import finished_rehearsal
from tests.state import drawings_of, everything_stored, last_entry

# The gateway wants a token instead. `tests/morval_site/api/test_access.py` walks the routes behind it.
API = {"api-root", "api-reference", "api-description", "api-gateway"}
OUTSIDE_CAMPAIGNS = {
    "anyone": {
        *API,
        "sign-in",
        "sign-out",
        "first-account",
        "demo",
        "join",
        "forgotten",
        "reset",
        "stop-notices",
        "manifest",
        "service-worker",
    },
    "an account": {
        "password",
        "address",
        "confirm-address",
        "campaigns",
        "job",
        "job-download",
        "landed",
        "notices",
        "add-device",
        "remove-device",
        "trial-notice",
        "add-sample",
        "import-campaign",
        "restore-campaign",
    },
}
ACCESS = {
    "member": """
        home home-stream reference topic house-rules people characters new-card paste ready-made character edit-card kit
        purse archive proposal encounters between-fights table table-stream earlier chat panel settle due-odds give-die
        journal new-page preview-page add-page-picture page-picture page edit-page page-history calendar recap
        session-note search news-read camp
        advance quest-steps persons person
        plans reports new-plan plan-step
        region region-picture location propose-journey
        log log-filters hearers jump
        care
        export-copy tokens leave changes-stream
        pool refit item ledger ledger-csv loot market merchant hire deal wages
        guided-card copy-card admit hand-over private-notes portrait revert print-character print-party print-encounter
        standing-orders play-own your-turn done pace
        adventure-table handout walk take-exit party-step unrefereed-step look
        move-figure deeds door map token-portrait point in-sight shared-screen shared-stream replay
    """.split(),  # noqa: SIM905
    "referee": """
        settings amend change-member invite revoke undo redo overrule assign types new-party party end-move
        encounter-step change-selected prepare new-side side add-figures figure
        rehearsal rehearse balance rehearsal-progress use-number rehearsed-fight watch-rehearsal rehearsal-heat
        playtest playtest-progress playtest-heat watch-playtest
        orders plan foes-switch
        adventure adventure-step reset-adventure no-referee adventure-pace
        place place-notes edit-place place-step new-place hand-out
        paste-notes check-adventure booklet export-adventure
        delete-page next-session pass-time time-preview new-event edit-event delete-event
        award quest-state quest-reward give-reward edit-person meetings cast-person survivors
        approve-plans decide-plan
        new-merchant edit-merchant wares
        travel new-location edit-location new-way way edit-region-picture
        effects tables-at-hand flag fire-due new-throw-table edit-throw-table delete-throw-table throw-on-table
        new-trigger edit-trigger delete-trigger fire-trigger arm-trigger
        export-campaign export-types export-encounter share delete-campaign discord
        board map-file board-scale board-stream draw close-gaps feature set-out board-light reveal board-undo board-redo
    """.split(),  # noqa: SIM905
}


def routes(patterns=None, parameters=()):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        names = (*parameters, *each.pattern.regex.groupindex)
        yield from routes(each.url_patterns, names) if isinstance(each, URLResolver) else [(each, names)]


ROUTES = [(route, names) for route, names in routes() if "campaign_id" in names]
# With these, each view gets as far as looking its ids up.
FIELDS = {"change": "player", "step": "hide", "answer": "cancel", "verdict": "0.0", "choice": "0", "move": "1"}


def furnish(referee):
    """One of everything that an address can name, all of it the player's if anyone's."""
    campaign, by = referee.campaign, referee.member
    member = factories.MemberFactory(campaign=campaign)
    player, party = Person(campaign, member.user, member), campaign.parties.get()
    hero = factories.CharacterFactory(campaign=campaign, party=party, controller=member)
    encounter = factories.EncounterFactory(by=by, party=party)
    [foe] = factories.add_figures(by, encounter, factories.TypeFactory(campaign=campaign))
    lay(by, uuid4(), encounter.pk, 20, 20)
    boards.draw(by, uuid4(), encounter.pk, "trap", [(5, 5)])
    factories.start(by, encounter)
    entry = last_entry()
    player.post("kit", hero, item="Rope", count=1)
    referee.act(encounter, hero, "fight", targets=foe, do="type")
    page, picture_id = illustrated_page(by)
    merchant = factories.MerchantFactory(campaign=campaign)
    deal = merchant.deals.create(customer=hero, basket={"counts": {"Torch": 1}}, ability=0, state="open")
    place = add_place(by, encounter, "Gate", (9, 9))
    here, there = (campaign.locations.create(name=name, x=1, y=2, found=True, deleted=False) for name in "AB")
    ids = {
        "location_id": here.pk,
        "way_id": campaign.ways.create(start=here, end=there, miles=5, deleted=False).pk,
        "plan_id": hero.plans.create(kind="rest", answers={"days": 1}, name="resting", state="waiting").pk,
        "place_id": place.pk,
        "adventure_id": place.encounter.adventure_id,
        "page_id": page.pk,
        "picture_id": picture_id,
        "holder_id": hero.pk,
        "merchant_id": merchant.pk,
        "deal_id": deal.pk,
        "campaign_id": campaign.pk,
        "member_id": member.pk,
        "invitation_id": factories.InvitationFactory(campaign=campaign).pk,
        "entry_id": entry.uuid,
        "character_id": hero.pk,
        "proposal_id": Proposal.objects.get(character=hero).pk,
        "party_id": party.pk,
        "encounter_id": encounter.pk,
        "side_id": encounter.sides.first().pk,
        "figure_id": foe.pk,
        "throw_id": UnfinishedThrow.objects.get(encounter=encounter).pk,
        "rehearsal_id": finished_rehearsal(encounter).pk,
        "table_id": add_table(encounter).pk,
        "trigger_id": add_trigger(encounter).pk,
        "event_id": add_event(by, "Fair", 24).pk,
        "number": 2,
        "which": "worst",
        "feature_id": UUID(drawings_of(encounter)[0]["id"]),
        "section": "options",
        "key": "melee",
    }
    return player, ids


def address(route, names, ids):
    ids = ids | {"section": "tables"} if "key" in names else ids
    return reverse(route.name, kwargs={name: ids[name] for name in names})


def both_ways(person, url, ids):
    fields = FIELDS | {"through": ids["entry_id"]}
    return person.open(url, before=ids["entry_id"]), person.send(url, fields)


def test_every_route_states_who_may_use_it():
    stated = {name: access for access, names in ACCESS.items() for name in names}
    assert {route.name: getattr(route.callback, "access", None) for route, _ in ROUTES} == stated

    for route, names in routes():
        if "campaign_id" not in names:
            access = "an account" if getattr(route.callback, "login_required", True) else "anyone"
            assert route.name in OUTSIDE_CAMPAIGNS[access]


def test_nobody_gets_further_than_is_stated(referee, outsider, removed, signed_out):
    player, ids = furnish(referee)
    before = everything_stored()

    for route, names in ROUTES:
        url = address(route, names, ids)
        for person in (outsider, removed, *[player] * (route.name in ACCESS["referee"])):
            assert [page.status for page in both_ways(person, url, ids)] == [404, 404], (url, person.user)
        for page in both_ways(signed_out, url, ids):
            assert page.location.startswith(reverse("accounts:sign-in"))
    assert everything_stored() == before


@pytest.mark.parametrize("role", ["member", "referee"])
def test_those_stated_do_get_in_and_a_get_changes_nothing(referee, role):
    player, ids = furnish(referee)
    person = referee if role == "referee" else player
    person.open(person.get("between-fights").location)  # the standing table is laid at the first visit
    before, only_posted = everything_stored(), set()

    for route, names in ROUTES:
        if role == "referee" or route.name in ACCESS["member"]:
            page = person.open(address(route, names, ids), before=ids["entry_id"])
            assert page.status in (200, 302, 404, 409)
            only_posted |= {route.name} if page.status == 404 else set()

    assert everything_stored() == before
    posted = {"kit", "purse", "archive", "proposal", "chat", "settle", "give-die", "refit", "deal", "wages"}
    posted |= {"admit", "hand-over", "private-notes", "revert", "portrait"}  # the last has no picture to get
    posted |= {"propose-journey", "region-picture"}  # this region has none
    posted |= {"map", "token-portrait"}  # this board has neither
    posted |= {"quest-steps", "person"}  # this page is no quest, and this character is a player's
    posted |= {"take-exit", "party-step", "unrefereed-step", "look", "done"}
    posted |= {"deeds"}  # which must name a figure
    referees = {"change-member", "invite", "revoke", "redo", "assign", "end-move", "encounter-step", "add-figures"}
    referees |= {"adventure-step", "place-step", "hand-out"}
    referees |= {"quest-state", "quest-reward", "give-reward", "edit-person", "meetings", "cast-person"}
    referees |= {"rehearse", "balance", "use-number"}
    referees |= {"playtest-heat", "watch-playtest"}  # the row that is named is no playtest's
    posted |= {"preview-page", "add-page-picture", "news-read"}
    referees |= {"delete-page", "delete-event"}
    posted |= {"care", "plan-step"}
    referees |= {
        "draw",
        "close-gaps",
        "set-out",
        "board-light",
        "reveal",
        "board-undo",
        "board-redo",
        "change-selected",
    }
    referees |= {"travel"}
    referees |= {"foes-switch", "board-scale"}
    referees |= {"flag", "arm-trigger", "delete-trigger", "delete-throw-table"}
    posted |= {"play-own", "leave", "point", "door"}
    referees |= {"approve-plans"}
    referees |= {"export-types", "delete-campaign"}
    assert only_posted == posted | (referees if role == "referee" else {"pace"})  # unless playing blind


def test_an_id_from_another_campaign_is_not_found(referee, outsider):
    _, ours = furnish(referee)
    _, theirs = furnish(Person(outsider.member.campaign, outsider.user, outsider.member))
    before = everything_stored()

    for route, names in ROUTES:
        for name in (name for name in names[1:] if isinstance(ours[name], UUID)):
            url = address(route, names, ours | {name: theirs[name]})
            extra = {"step": "copy"} if route.name == "encounter-step" else {}
            pages = (
                referee.open(url, before=ours["entry_id"]),
                referee.send(url, FIELDS | extra | {"through": theirs["entry_id"]}),
            )
            statuses = [page.status for page in pages]
            # A throw that is gone, wherever it was, has had its die.
            assert statuses == [404, 409 if name == "throw_id" else 404], (route.name, name)
    assert everything_stored() == before


def test_a_player_changes_nothing_of_another_players(referee, other_player):
    _, ids = furnish(referee)
    before = everything_stored()

    personal = ("copy-card", "admit", "hand-over", "private-notes", "portrait", "standing-orders")
    for route in ("edit-card", "kit", "purse", "archive", "refit", "item", "ledger", *personal):
        assert other_player.post(route, ids["character_id"], item="Sword", count=-1, name="Mine").status == 404
    assert other_player.get("edit-card", ids["character_id"]).status == 404
    assert other_player.post("proposal", ids["proposal_id"]).status == 404
    assert other_player.post("encounters", name="Mine").status == 404
    assert everything_stored() == before
