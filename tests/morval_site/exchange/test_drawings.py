"""A board's drawings, and the batches of changes to them, in a campaign's export."""

from uuid import uuid4

import pytest

from campaigns.log import undoing
from tests.encounters.boards import redraw, walls
from tests.morval_site.exchange.files import edited, exported, upload
from tests.morval_site.exchange.test_campaigns import imported
from tests.state import drawings_of, last_entry


@pytest.fixture
def file(referee, fight):
    referee.post("board", fight, width=30, height=20)
    redraw(referee.member, fight, walls(2))
    redraw(referee.member, fight, walls(25))
    return exported(referee)


def test_a_map_that_came_in_an_export_can_be_undone(referee, fight, file):
    again = imported(referee, file)
    encounter = again.campaign.encounters.get(name=fight.name)
    assert [each["points"] for each in drawings_of(encounter)] == [each["points"] for each in drawings_of(fight)]
    entry = last_entry(place=encounter.pk)

    undoing.undo(again.member, uuid4(), entry.uuid, entry.uuid)

    assert (len(drawings_of(encounter)), len(drawings_of(fight))) == (2, 25)


def test_damaged_drawings_are_refused_with_the_cause(referee, file):
    for cause, table, change in (
        ("its key is not", "drawing", lambda rows: rows[0].update(key="another")),
        ("not to one of its drawings", "drawingbatch", lambda rows: rows[0]["changes"][0].update(store="side")),
        ("has no “colour”", "drawingbatch", lambda rows: rows[0]["changes"][0].update(field="a.colour")),
    ):
        assert cause in upload(referee, edited(file, table, change))
