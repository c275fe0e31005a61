"""What the board plays out for each viewer."""

import html
import json
import re

from tests.encounters.boards import drag, draw, put
from tests.state import last_entry


def cues(person, encounter, route="table", **query):
    found = re.findall(r'data-cues="(.*?)"', person.get(route, encounter, **query).html)
    return [cue for each in found for cue in json.loads(html.unescape(each))]


def test_a_shot_flies_and_a_word_rises_wherever_the_entry_is_shown(referee, player, field, will, bandits, dice):
    dice(0)
    player.act(field, will, "shoot", target=bandits[0])
    shooter, target = str(will.pk), str(bandits[0].pk)
    expected = [{"kind": "missile", "who": shooter, "target": target}, {"kind": "word", "who": target, "word": "miss"}]

    assert cues(player, field) == cues(referee, field) == cues(player, field, "shared-screen") == expected
    referee.post("encounter-step", field, step="finish")
    assert cues(player, field, "replay", step=2) == expected


def test_a_hidden_archers_shot_comes_from_nowhere(referee, player, field, will, knight, dice):
    referee.post("figure", field, will, step="hide")
    put(referee, field, knight, "9 5")
    dice(0)
    referee.act(field, will, "shoot", friends_too=True, target=knight)

    assert [cue["kind"] for cue in cues(referee, field)] == ["missile", "word"]
    assert cues(player, field, "shared-screen") == [{"kind": "word", "who": str(knight.pk), "word": "miss"}]


def test_players_get_a_foes_path_only_from_where_it_comes_into_view(referee, player, field, bandits):
    draw(referee, field, "veil", "18 0,30 20")
    drag(referee, field, bandits[2], "16 8")

    assert cues(referee, field)[0]["path"] == [[20, 8], [16, 8]]
    [travel] = cues(player, field)
    assert 17.5 <= travel["path"][0][0] <= 18
    assert travel["path"][1:] == [[16, 8]]


def test_what_is_undone_is_not_played(referee, player, field, will):
    drag(player, field, will, "7 5")
    assert cues(player, field) == [{"kind": "travel", "who": str(will.pk), "path": [[5, 5], [7, 5]]}]

    referee.undo(last_entry())

    assert cues(player, field) == []
