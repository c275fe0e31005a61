"""What the board keeps from players."""

from campaigns.pictures.services import encode_picture, store_picture
from tests import factories
from tests.encounters.boards import a_map, drag, draw, map_url, put, scenery, shows_red, tokens, upload_map
from tests.state import fresh, last_entry


def test_an_unrevealed_area_covers_the_boards_edge_and_outlasts_the_board(referee, player, field, will, bandits):
    draw(referee, field, "veil", "19 0,30 20")
    draw(referee, field, "outer_wall", "30 2,30 18")
    drag(referee, field, bandits[2], "31 8", gait="place")
    put(referee, field, will, "18 0")

    assert str(bandits[2].pk) not in tokens(player.get("table", field))
    assert not any(each for name, each in scenery(player.get("table", field)).items() if name.startswith("walls"))
    assert "yet to reveal" in drag(player, field, will, "21 0")
    referee.post("board", field, put_away="yes")
    assert f"figure-{bandits[2].pk}" not in player.get("table", field).html
    assert f"figure-{bandits[1].pk}" in player.get("table", field).html


def test_nothing_hidden_changes_anything_that_a_player_is_sent(referee, player, field, will, lurker):
    draw(referee, field, "veil", "6 10,16 20")

    def sent():
        asked = [player.get("move-figure", field, figure=will, to=to).html for to in ("7 5", "8 12", "12 19")]
        screen = referee.get("shared-screen", field).response.context["regions"]
        table = player.get("table", field).response.context["regions"]
        panels = [
            player.post("panel", field, actor=will, action=each, form_id="one").html for each in ("fight", "shoot")
        ]
        return asked, [str(each) for each in (*screen.values(), *table.values())], panels

    before, watching = sent(), player.watch(field)
    factories.add_figures(
        referee.member, field, lurker, side=factories.add_side(referee.member, field, "Zz"), hidden=True
    )
    put(referee, field, lurker, "7 5")
    draw(referee, field, "trap", "6 5")
    draw(referee, field, "marsh", "7 11,12 11,12 15")
    draw(referee, field, "strong_door", "7 11,9 11")

    assert "comes within 2″ of a trap" in referee.get("table", field)
    assert watching.next() == ""
    assert sent() == before
    assert "yet to reveal" in before[0][1]
    assert "Strong door" not in player.look(field, will, "breach")


def test_ground_is_cut_off_at_an_unrevealed_area(referee, player, field):
    draw(referee, field, "veil", "22 0,30 20")
    draw(referee, field, "bad", "21 1,27.77 1,27.77 3,21 3")
    draw(referee, field, "inner_wall", "21 5,27.77 5")

    assert "27.77" in referee.get("table", field).html
    assert "27.77" not in player.get("table", field).html
    assert "[[21.0,5.0],[22.0,5.0]]" in player.get("table", field).html


def test_figures_in_an_unrevealed_area_are_hidden_until_they_leave_it_or_it_is_revealed(referee, player, laid, bandits):
    unrevealed = draw(referee, laid, "veil", "13 7,30 20")
    factories.start(referee.member, laid)

    def seen():
        return [str(each.pk) in tokens(player.get("table", laid)) for each in bandits]

    assert seen() == [True, False, False]
    drag(referee, laid, bandits[2], "20 6")
    assert "Bandit 2 comes into view" in player.get("table", laid)
    drag(referee, laid, bandits[0], "16 9")
    assert seen() == [False, False, True]
    referee.post("feature", laid, unrevealed, rub_out="yes")
    assert seen() == [True, True, True]
    referee.undo(last_entry())
    assert seen() == [False, False, True]


def test_the_maps_unrevealed_pixels_never_reach_a_player(referee, player, laid):
    upload_map(referee, laid)
    whole = map_url(referee.get("board", laid))
    unrevealed = draw(referee, laid, "veil", "15 0,30 20")
    assert player.client.get(whole).status_code == 404
    upload_map(referee, laid, 30)
    referee.post("board", laid, width=60)
    factories.start(referee.member, laid)
    page, whole = player.get("table", laid), map_url(referee.get("table", laid))

    assert shows_red(referee, whole)
    assert player.client.get(whole).status_code == 404
    assert str(fresh(laid).map_id) not in page.everything
    assert not shows_red(player, map_url(page))
    assert not shows_red(referee, map_url(referee.get("shared-screen", laid)))
    assert not shows_red(referee, map_url(referee.get("table", laid, **{"as": player.member})))
    referee.post("feature", laid, unrevealed, rub_out="yes")
    assert shows_red(player, map_url(player.get("table", laid)))
    referee.post("encounter-step", laid, step="finish")
    assert not shows_red(player, map_url(player.get("replay", laid)))


def test_a_tokens_portrait_goes_only_to_those_who_see_the_figure(
    referee, player, campaign, field, bandit_type, bandits
):
    bandit_type.portrait = store_picture(campaign, encode_picture(a_map(), 200))
    bandit_type.save()
    referee.post("figure", field, bandits[1], step="hide")
    seen, unseen = (player.url("token-portrait", field, each) for each in bandits[:2])

    assert player.get("table", field).html.count(seen) == 4  # one address for the tokens and rows of both in sight
    assert ">3</text>" in player.get("table", field).html
    assert shows_red(player, seen)
    assert player.client.get(unseen).status_code == 404
    assert shows_red(referee, unseen)


def test_the_shared_screen_shows_nothing_of_an_encounter_in_preparation(referee, laid):
    page = referee.get("shared-screen", laid)

    assert (tokens(page), "The Ford" in page) == ({}, False)


def test_moving_an_unrevealed_area_covers_and_uncovers_figures(referee, player, field, bandits):
    unrevealed = draw(referee, field, "veil", "19 0,30 20")

    assert "two opposite corners" in referee.post("feature", field, unrevealed, points="1 1,1 5")
    assert referee.post("feature", field, unrevealed, points="12 0,16 6").status == 204
    assert [str(each.pk) in tokens(player.get("table", field)) for each in bandits] == [False, True, True]
    referee.undo(last_entry())
    assert [str(each.pk) in tokens(player.get("table", field)) for each in bandits] == [True, True, False]
