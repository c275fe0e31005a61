"""The list in words of what a figure sees."""

from tests.encounters.boards import draw


def test_it_lists_what_the_figure_sees_and_the_viewer_may_know(referee, player, field, will, bandits):
    draw(referee, field, "inner_wall", "17 0,17 20")
    draw(referee, field, "door", "17 4,17 6")
    draw(referee, field, "door", "25 4,25 6")
    draw(referee, field, "secret_door", "17 10,17 11")
    referee.post("figure", field, bandits[1], step="hide")

    theirs, ours = (each.get("in-sight", field, figure=will) for each in (player, referee))

    assert theirs.html.index("Madame Miste") < theirs.html.index("Sir Hardasbras") < theirs.html.index("Bandit 1")
    assert all(each in theirs for each in ("2″ west", "3″ south", "9″ east", "12″ east. Shut"))
    assert (theirs.html.count("<li>"), ours.html.count("<li>")) == (4, 6)


def test_a_player_cannot_look_through_anothers_eyes(player, field, bandits):
    assert player.get("in-sight", field, figure=bandits[0]).status == 404
    assert "Select one of your figures" in player.get("in-sight", field)
