"""A file takes as long as it needs, and the page shows how far it has got."""

import random
from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests.browser.browsers import NO_CONNECTION
from tests.browser.pages import button, wait_until_live

NOTE_PROGRESS = """() => {
    window.said = [];
    const note = () => said.push(document.querySelector(".upload-bar span")?.textContent);
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
}"""


def noise():
    """A picture of 200 kB."""
    made = BytesIO()
    Image.frombytes("RGB", (260, 260), random.Random(1).randbytes(260 * 260 * 3)).save(made, "PNG")
    return {"name": "noise.png", "mimeType": "image/png", "buffer": made.getvalue()}


def open_portrait(sample):
    page = sample.page(sample.player)
    page.goto(sample.url("character", sample.character("Wide Will").pk))
    page.locator("#portrait summary").click()
    page.locator("#portrait [type=file]").set_input_files(noise())
    return page


def test_an_upload_outlasts_the_time_allowed_to_other_requests_and_shows_its_progress(sample):
    page, before = open_portrait(sample), sample.character("Wide Will").portrait_id
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 200_000}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", slow)
    page.evaluate(NOTE_PROGRESS)

    with page.expect_response(lambda response: response.request.method == "POST"):
        page.evaluate("""() => {
            const usual = htmx.config.timeout;
            htmx.config.timeout = 100;
            document.getElementById("portrait-form").requestSubmit();
            htmx.config.timeout = usual;
        }""")
        page.wait_for_function("() => said.includes('Sent 0.1 of 0.2 MB')")

    expect(page.locator(".card .portrait")).to_be_visible()
    assert sample.character("Wide Will").portrait_id != before
    expect(page.locator(".upload-bar")).to_have_count(0)


def test_a_maps_upload_can_be_stopped_and_sent_again(sample, browsers):
    browsers.expect_errors(f"{NO_CONNECTION}|^htmx:sendAbort")
    page, held = sample.page(sample.referee), []
    page.goto(sample.url("board", sample.gaol.pk))
    page.get_by_label("Map").set_input_files(noise())
    page.route("**/board/", lambda route: held.append(route), times=1)
    with page.expect_request("**/board/"):
        button(page, "Lay the board").click()

    button(page, "Stop").click()
    expect(page.locator("#notice")).to_contain_text("The upload is stopped")
    held[0].abort()
    button(page, "Lay the board").click()

    wait_until_live(page)
    expect(page.locator("#live-scenery-picture data")).to_be_attached()
