"""A group that is never online together, and has only its notices to go by."""

import re

from characters.models import Character
from encounters.models import State
from encounters.state.table import Table
from tests import factories
from tests.driver import Person
from tests.encounters.adventuring import press, press_undo
from tests.encounters.post.posting import by_post, done, leave_orders, let_pass, throws
from tests.notices import SITE, ask_for_mail, deliver, subscribe
from tests.state import fresh


def open_notice(person, path):
    """Follow its link, past any account of what was missed, to the table."""
    page = person.open(path)
    return person.open(page.location or page.tree.css_first("#then").attributes["href"])


def fight_and_be_done(person, figure, fight, path):
    assert open_notice(person, path).tree.css_first("#your-turn")
    table = Table(fresh(fight))
    foes = [each.id for each in table.scene.figures.values() if not each.played and each.status.harm == "unhurt"]
    if foes and not table.scene[str(figure.pk)].stance.foes:
        person.act(fight, figure, "fight", targets=foes[:1])
    done(fight, person)


def test_three_players_and_a_referee_finish_a_fight_from_their_notices(
    referee,
    player,
    other_player,
    knight,
    will,
    miste,
    bandit_type,
    prepared,
    push_service,
    mail_server,
):
    member = factories.MemberFactory(campaign=referee.campaign, user__username="Sam")
    absentee = Person(referee.campaign, member.user, member)
    Character.objects.filter(pk=knight.pk).update(controller=member)
    leave_orders(absentee, knight)
    pips, sams, rheas = (subscribe(each, push_service) for each in (player, absentee, referee))
    ask_for_mail(other_player)
    factories.add_figures(referee.member, prepared, bandit_type, 5)
    by_post(referee, prepared, goes_on=True)
    factories.start(referee.member, prepared)

    for move in range(1, 10):
        deliver()
        if rheas.got:
            break
        assert [each["body"].split(" waits")[0] for each in sams.got] == [f"Move {n + 1}" for n in range(move)]
        while pips.got:
            fight_and_be_done(player, will, prepared, pips.got.pop()["path"])
        while mail_server.got:
            link = re.search(f"{SITE}(/c/\\S+)", mail_server.got.pop().get_body(("plain",)).get_content())
            fight_and_be_done(other_player, miste, prepared, link[1])
        assert not any(knight.pk in each.subjects for each in throws(move=move))
        let_pass(days=1)

    [notice] = rheas.got
    assert open_notice(referee, notice["path"]).tree.css_first("#your-turn")
    referee.post("encounter-step", prepared, step="finish")
    assert fresh(prepared).state == State.FINISHED
    assert fresh(prepared).move > 1
    assert any(each.data["command"]["actor"] == str(knight.pk) for each in throws(kind="fight"))


def test_one_turn_gives_one_notice_which_a_visit_does_not_swallow(referee, player, will, fight, push_service):
    device = subscribe(player, push_service)
    player.get("table", fight)
    by_post(referee, fight)
    for route in ("table", "your-turn"):
        player.get(route, fight)
    player.get("home")
    deliver()
    assert [each["title"] for each in device.got] == ["Your turn in The Ford · The Marches"]

    done(fight, player)
    press(player, fight, "not-done").send()
    by_post(referee, fight, wait=2)
    deliver()
    assert len(device.got) == 1


def test_a_turn_that_is_undone_at_once_gives_no_notice(referee, player, other_player, posted, push_service):
    done(posted, player, other_player)
    device = subscribe(player, push_service)
    referee.end_move(posted)
    press_undo(referee, posted)
    deliver()
    assert device.got == []
