"""The table in a slowed Chromium, with 100 figures on the board: frames during a drag, and a live update."""

from uuid import uuid4

from tests.bench.figures import at_most, p95
from tests.browser.board import Board
from tests.browser.browsers import LAPTOP, chromium
from tests.browser.pages import Table

FIGURES, SLOWED = 100, 4
DRAG_STEPS, UPDATES = 150, 30

# An update lasts from its event until the frame that shows it has been painted.
STOPWATCH = """() => {
    window.frames_ms = [];
    window.updates_ms = [];
    document.addEventListener("live:before", () => {
        const began = performance.now();
        requestAnimationFrame(() => setTimeout(() => updates_ms.push(performance.now() - began)));
    }, true);
    window.timeFrames = (last) => requestAnimationFrame((now) => {
        if (last) frames_ms.push(now - last);
        if (!window.isOver) timeFrames(now);
    });
}"""


def figures(server):
    """Django must be set up on the server's database, as `web_server.database` does."""
    from tests.bench.web_seed import cookie_of, fight

    group = fight(FIGURES)
    with chromium() as browser:
        page = browser.new_page(**LAPTOP)
        session = {"name": f"morval-session-{server.port}", "value": cookie_of(group.members[0]), "url": server.url}
        page.context.add_cookies([session])
        Table.open(page, server.url + group.at_table("table"))
        frames, updates = measure(page, group)
    yield at_most(f"Chromium slowed {SLOWED} times: a frame of a drag, p95", p95(frames), 33, "ms")
    yield at_most(f"Chromium slowed {SLOWED} times: an update, p95", p95(updates), 100, "ms")


def measure(page, group):
    """The referee has every figure in sight, and drags one with its reach and odds showing. Then others are moved."""
    from encounters.board import dragging, moving

    board, hero = Board(page), group.pairs[0][0]
    page.get_by_role("button", name="Fit").click()
    page.locator(f"#token-{hero}").click()
    page.locator("#board-labels .odds-pill").first.wait_for()
    page.evaluate(STOPWATCH)
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})

    def place_of(figure_id):
        return tuple(map(float, page.locator(f"#token-{figure_id}").get_attribute("data-at").split()))

    x, y = place_of(hero)
    board.pull((x, y), (x - 1, y))
    page.evaluate("timeFrames()")
    page.mouse.move(*board.pixel((x - 14, y + 16)), steps=DRAG_STEPS)
    page.evaluate("window.isOver = true")
    page.keyboard.press("Escape")
    page.mouse.up()

    for number in range(UPDATES):
        foe = group.pairs[number % 10 + 1][1]
        start = place_of(foe)
        drag = dragging.Drag(foe, (start[0] + 0.3, start[1]), dragging.PLACE, start, move=1)
        moving.move(group.members[0], uuid4(), group.encounter, drag)
        page.wait_for_function(f"() => updates_ms.length > {number}")
        page.wait_for_timeout(900)  # for the odds and the panel that follow it
    return page.evaluate("[frames_ms, updates_ms]")
