import signal

from playwright.sync_api import expect

from tests.browser.browsers import NO_CONNECTION, PHONE
from tests.browser.pages import Table, arrive, button, follow
from tests.servers import Server


def test_the_demo_signs_in_two_browsers_and_stops_while_they_listen(browsers):
    with Server("demo") as server:
        tables = []
        for who, page in (("Referee", browsers.new()), ("Player", browsers.new(PHONE))):
            page.goto(server.links[who])
            if who == "Player":
                expect(page.locator("#card-at-hand")).to_contain_text("The ferryman will not leave his oars")
                page.goto(server.url)
            follow(page, "The Reeve's Silver")
            follow(page, "Ambush at the Ford")
            tables.append(Table(page))
        referee, player = tables

        player.say("Stand aside!")

        expect(referee.latest).to_have_text("Player Stand aside!")
        expect(referee.figure("Old Reedstalker")).to_contain_text("hidden")
        expect(player.page.locator(".roster li", has_text="yours").locator(".name")).to_have_text(
            ["Wide Will", "Madame Miste"]
        )
        assert "Reedstalker" not in player.page.content()

        browsers.expect_errors(NO_CONNECTION)
        assert server.stop(signal.SIGTERM) == 0
        # Uvicorn complains of whatever it had to wait out and cancel, so silence means that the streams were ended.
        assert server.log == []
        expect(player.connection).to_contain_text("The connection is lost")


def test_one_click_adds_the_sample(sample):
    page = sample.page(sample.player)
    page.goto(sample.server.url)

    button(page, "Add the sample campaign").dblclick()

    arrive(page, "The Reeve's Silver")
    expect(page.locator(".tile strong")).to_contain_text(["Ambush at the Ford", "The Sunken Gaol"])
    page.goto(sample.server.url)
    expect(page.locator(".tile")).to_have_count(2)
    expect(page.locator(".tile", has_text="Referee")).to_have_count(1)
