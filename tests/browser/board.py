"""Working the board in a browser, by places in table inches."""

import re
from contextlib import contextmanager
from io import BytesIO

from PIL import Image


def near(places):
    """Matches places such as "10 6,10 12" as closely as a pointer can pick them."""

    def about(number):
        return f"(?:{'|'.join(re.escape(f'{float(number[0]) + step / 100:g}') for step in range(-9, 10))})"

    return re.compile(f"^{re.sub('[0-9.]+', about, places)}$")


class Board:
    def __init__(self, page):
        self.page = page
        self.cloth = page.locator("#cloth")
        self.reading = page.locator("#board-reading")
        self.offer = page.locator("#board-offer")
        self.proposal = page.locator("#board-proposal")
        self.tokens = page.locator("#tokens .token")

    def token(self, name):
        return self.page.locator(f'#tokens .token[aria-label^="{name},"]')

    def place_of(self, name):
        return tuple(map(float, self.token(name).get_attribute("data-at").split()))

    def pixel(self, point):
        return self.cloth.evaluate(
            "(svg, p) => { const at = new DOMPoint(...p).matrixTransform(svg.getScreenCTM()); return [at.x, at.y]; }",
            list(point),
        )

    def pick(self, point):
        self.page.mouse.click(*self.pixel(point))

    def tap(self, point):
        self.page.touchscreen.tap(*self.pixel(point))

    def pull(self, start, *through):
        """The button stays down."""
        self.page.mouse.move(*self.pixel(start))
        self.page.mouse.down()
        for point in through:
            self.page.mouse.move(*self.pixel(point), steps=2)

    def drag(self, start, *through):
        self.pull(start, *through)
        self.page.mouse.up()

    def choose(self, tool):
        """Opens its group in the palette, if it is in one."""
        found = self.page.locator(".palette").get_by_role("button", name=tool, exact=True, include_hidden=True)
        if not found.is_visible():
            found.locator("xpath=ancestor::details[1]/summary").click()
        found.click()

    @contextmanager
    def redrawn(self):
        before = self.page.locator("#scenery").inner_html()
        yield
        self.page.wait_for_function("was => document.getElementById('scenery').innerHTML !== was", arg=before)

    def draw(self, kind, *points):
        self.choose(kind)
        with self.redrawn():
            self.drag(*points) if len(points) > 1 else self.pick(*points)

    def colours_at(self, *points):
        screen = Image.open(BytesIO(self.page.screenshot(scale="css"))).convert("RGB")
        return [screen.getpixel(tuple(map(round, self.pixel(point)))) for point in points]

    def touch(self, *fingers):
        """Each finger goes from one pixel to another."""
        session = self.page.context.new_cdp_session(self.page)
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            points = [{"x": a[0] + (b[0] - a[0]) * share, "y": a[1] + (b[1] - a[1]) * share} for a, b in fingers]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def inches_in_sight(self):
        return float(self.cloth.get_attribute("viewBox").split()[2])
