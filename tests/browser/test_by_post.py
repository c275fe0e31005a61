"""A turn by post on a phone."""

from uuid import uuid4

from playwright.sync_api import expect

from campaigns.jobs.queue import unfinished_tasks
from encounters import services
from encounters.play import figures
from encounters.post.services import set_pace
from morval_site.sample.boards import lay_out
from tests.browser.board import Board
from tests.browser.browsers import PHONE
from tests.browser.pages import Table, button, scrolls_sideways
from tests.driver import Person
from tests.encounters.boards import drag
from tests.notices import deliver, push_service, subscribe  # noqa: F401


def test_from_its_notice_a_turn_is_played_back_and_finished_in_four_taps(sample, push_service):  # noqa: F811
    rhea, will = sample.campaign.members.get(user=sample.referee), sample.character("Wide Will")
    services.finish(rhea, uuid4(), sample.ford.pk)
    yard = services.create(rhea, uuid4(), "The Yard", None)
    ours, theirs = yard.sides.all()
    figures.add_figures(rhea, uuid4(), yard.pk, ours.pk, f"character:{will.pk}")
    figures.add_figures(rhea, uuid4(), yard.pk, theirs.pk, "ready:Gaoler")
    lay_out(rhea, yard, (14, 10), [], {"Wide Will": (4, 5), "Gaoler": (12, 5)}, natural=False)
    services.start(rhea, uuid4(), yard.pk)
    device = subscribe(Person(sample.campaign, sample.player), push_service)
    set_pace(rhea, uuid4(), yard.pk, by_post=True, wait_minutes=0, goes_on=False)
    drag(Person(sample.campaign, sample.referee), yard, yard.figures.get(side=theirs).character, "9 5")
    deliver()
    page = sample.page(sample.player, PHONE)
    board = Board(page)

    page.goto(sample.server.url + device.got[0]["path"])  # the first tap
    page.locator(".latest", has_text="Gaoler moves").wait_for()
    assert not scrolls_sideways(page)
    page.wait_for_url(sample.url("table", yard.pk))
    table = Table(page)
    expect(page.locator(".odds-pill").first).to_contain_text("%")
    board.tap(board.place_of("Gaoler"))
    with table.new_entry():
        button(board.proposal, "Throw").tap()
    button(page, "Done").tap()

    expect(table.due).to_contain_text("Waiting for the referee")
    expect(page.locator("#your-turn")).to_have_count(0)
    unfinished_tasks().delete()
