"""What a player is shown of all that happened since their last visit."""

from uuid import uuid4

from encounters.board.laying import lay
from tests import factories
from tests.encounters.boards import drag, put, tokens
from tests.encounters.post.posting import by_post, done
from tests.state import last_entry


def test_without_a_board_it_is_told_in_words_once(referee, player, other_player, will, miste, bandits, posted):
    assert player.get("your-turn", posted).location == player.url("table", posted)
    player.act(posted, will, "fight", targets=[bandits[0]])
    done(posted, player)
    other_player.act(posted, miste, "fight", targets=[bandits[1]])

    page = player.get("your-turn", posted)
    assert ("Madame Miste" in page, "Wide Will" in page, "is done" in page) == (True, False, False)
    assert "Since your last visit" in player.get("table", posted)
    assert player.get("your-turn", posted).status == 302


def test_on_a_board_each_step_shows_what_the_player_could_see(referee, player, will, bandits, lurker, prepared):
    factories.add_figures(referee.member, prepared, lurker, hidden=True)
    lay(referee.member, uuid4(), prepared.pk, 20, 10)
    for who, point in ((will, "2 5"), (bandits[0], "12 5"), (lurker, "12 8")):
        put(referee, prepared, who, point)
    by_post(referee, prepared)
    factories.start(referee.member, prepared)
    player.get("table", prepared)
    drag(referee, prepared, lurker, "10 8")
    secret = last_entry().uuid
    drag(referee, prepared, bandits[0], "9 5")

    first = player.get("your-turn", prepared)
    url = first.tree.css_first("#replay").attributes["data-url"]
    second = player.open(f"{url}&step=2")
    assert [tokens(page)[str(bandits[0].pk)] for page in (first, second)] == ["12 5", "9 5"]
    assert "step 2 of 2" in second
    assert "Skip to the table" in second
    for page in (first, second):
        assert "Zzlurker" not in page.everything
        assert str(lurker.pk) not in page.everything
    assert player.get("your-turn", prepared, since=secret, through=last_entry().uuid).status == 404
