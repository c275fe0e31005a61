"""An adventure by Mythus's rules."""

from uuid import uuid4

from campaigns.database.json_values import as_json
from encounters.adventures import services
from encounters.state.table import Table
from rules.engine.briefs import Brief
from tests import factories
from tests.encounters.adventuring import build_mill, press, press_undo, walk
from tests.encounters.boards import place_of, put
from tests.state import fresh


def test_nobody_waits_for_initiative_until_the_stairs_lead_to_a_foe(referee, player, party, ilse, watchman_type):
    mill = build_mill(referee.member, party)
    [patrol], [watchman] = (
        factories.add_figures(referee.member, each, watchman_type) for each in (mill.yard, mill.cellar)
    )
    put(referee, mill.yard, patrol, "14 1")
    put(referee, mill.cellar, watchman, "6 8")
    mill.yard.figures.filter(character=patrol).update(brief=as_json(Brief(duty="patrol", places=((39, 1), (14, 1)))))
    services.start(referee.member, uuid4(), mill.adventure.pk)
    assert "nitiative" not in str([due.text for due in Table(fresh(mill.yard)).due])

    assert walk(player, mill.yard, ilse, "30 5").status == 204
    assert place_of(mill.yard, ilse) == [30, 5]
    assert place_of(mill.yard, patrol)[0] > 14

    assert player.post("take-exit", mill.yard, mill.stairs).status == 204
    assert "nitiative" in str([due.text for due in Table(fresh(mill.cellar)).due])
    press_undo(referee, mill.cellar)
    assert fresh(ilse).engaged_in == mill.yard.pk


def test_with_no_referee_the_foes_take_their_turns_and_done_ends_the_ct(referee, player, party, ilse, watchman_type):
    mill = build_mill(referee.member, party)
    [watchman] = factories.add_figures(referee.member, mill.yard, watchman_type)
    put(referee, mill.yard, watchman, "6 5")
    mill.yard.campaign.encounters.update(waits_for_dice=False)
    assert referee.post("no-referee", mill.adventure).status == 302

    table = Table(fresh(mill.yard))
    assert table.scene[str(watchman.pk)].stance.start is not None
    assert [due.owners for due in table.due] == [(str(ilse.pk),)]

    assert press(player, mill.yard, "done").send().status == 204
    assert fresh(mill.yard).move >= 2
    assert place_of(mill.yard, watchman) != [6, 5]
    assert referee.campaign.entries.filter(kind="act", author__name="The Mill").exists()
