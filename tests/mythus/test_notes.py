"""Notes, the check, the booklet and the shared file, in Mythus."""

from tests import factories
from tests.encounters.adventuring import build_mill
from tests.morval_site.exchange.files import exported, upload
from tests.rules.notes.test_reading import TOWER


def test_pasted_notes_are_shared_checked_and_printed(referee, party, ilse, watchman_type):
    mill = build_mill(referee.member, party)
    factories.add_figures(referee.member, mill.cellar, watchman_type, 2)
    referee.post("paste-notes", mill.cellar, text=TOWER, confirm="yes")

    upload(referee, exported(referee, "export-adventure", mill.adventure), referee.url("share"))

    new = referee.campaign.adventures.get(name="The Mill (2)")
    assert "Nothing was found" in referee.get("check-adventure", new)
    booklet = referee.get("booklet", new)
    assert "the key, and 9 florins" in booklet
    assert "Watchman × 2" in booklet
