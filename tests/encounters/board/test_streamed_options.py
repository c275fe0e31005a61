from tests.encounters.boards import put
from tests.encounters.deeds import deeds_of
from tests.encounters.table.test_streamed_panel import asking


def test_a_figures_options_follow_a_change_to_the_table_but_not_a_chat_line(referee, player, field, will, bandits):
    stream = player.watch(field)
    asking(player, stream, 1)
    player.get("panel", field)
    before = deeds_of(player, field, will)

    put(referee, field, bandits[0], "8 5")
    stream.next()
    assert stream.options == deeds_of(player, field, will) != before
    assert stream.options["outlines"]

    referee.post("chat", field, text="Mind the step")
    assert "Mind the step" in stream.next()
    assert stream.options is None


def test_nobody_gets_the_options_of_a_figure_that_is_not_theirs(referee, player, field, will, bandits):
    stream = player.watch(field)
    asking(player, stream, 1)
    player.get("panel", field, actor=bandits[0])

    put(referee, field, bandits[0], "8 5")
    stream.next()

    assert stream.options == {}
