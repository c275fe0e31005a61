import re
from io import BytesIO
from uuid import uuid4
from zipfile import ZipFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.log.talk import say
from campaigns.notices.addresses import PRIVATE
from campaigns.notices.discord import escaped_lines, in_messages
from encounters import services
from tests import factories
from tests.morval_site.exchange.files import exported
from tests.notices import SITE, deliver
from tests.state import last_entry


def connect(referee, discord, **answers):
    hook = discord.new_hook()
    assert referee.get("discord").form("address").send(address=hook.url, **answers).status == 302
    return hook


@pytest.fixture
def hook(referee, discord):
    return connect(referee, discord)


@pytest.fixture
def talk(referee):
    return lambda text: say(referee.member, uuid4(), uuid4(), text)


def marks(hook):
    return re.findall(r"mark\d+", "\n".join(hook.got))


def test_public_results_are_gathered_after_the_wait_and_nothing_else_is_posted(
    referee, knight, bandit_type, prepared, bandits, discord, talk
):
    [lurker] = factories.add_figures(referee.member, prepared, bandit_type, hidden=True)
    type(lurker).objects.filter(pk=lurker.pk).update(name="Lurker")
    factories.start(referee.member, prepared)
    talk("/roll 1d6 # mark0")
    hook = connect(referee, discord)
    referee.act(prepared, knight, "fight", targets=bandits[0])
    referee.act(prepared, lurker, "toil")
    for text in ("/roll 2d6 # mark1", "mark2", "/secret 1d6 # mark3", "/w Pip /roll 1d6 # mark4", "/r 1d6 # mark5"):
        talk(text)
    deliver(10)
    assert hook.got == []
    deliver(20)

    [message] = hook.got
    assert message.startswith("**The Ford**\n")
    assert "Sir Hardasbras" in message
    assert marks(hook) == ["mark1", "mark5"]
    assert "Lurker" in referee.get("log")
    assert "Lurker" not in message


def test_an_undo_in_time_withdraws_a_result_a_late_one_retracts_it_and_a_redo_posts_it(
    referee, knight, bandits, fight, hook
):
    referee.act(fight, knight, "fight", targets=bandits[0])
    blow = last_entry()
    referee.undo(blow)
    deliver()
    assert hook.got == []

    referee.post("redo", last_entry())
    deliver()
    referee.undo(blow)
    deliver()
    result, retraction = (each.removeprefix("**The Ford**\n") for each in hook.got)
    assert "Sir Hardasbras" in result
    assert retraction == f"Undone: {result}"


@pytest.mark.parametrize("results", [True, False])
def test_a_finished_encounter_gets_a_recap(referee, knight, bandits, fight, discord, results):
    hook = connect(referee, discord, results=results)
    referee.act(fight, knight, "fight", targets=bandits[0])
    services.finish(referee.member, uuid4(), fight.pk)
    deliver()

    told, recap = "\n".join(hook.got).split("**Recap of The Ford**")
    assert ("Sir Hardasbras" in told, "Move 1: " in recap) == (results, not results)
    assert recap.endswith(f"<{SITE}{referee.url('recap', fight)}>")


def test_much_news_keeps_its_order_through_faults_and_within_the_limits(referee, discord, hook, talk):
    discord.limit, discord.seconds = 2, 30
    hook.answers += [502, (429, {"Retry-After": 1}, {"retry_after": 90.5, "global": False})]
    for number in range(40):
        talk(f"/roll 1d6 # mark{number} {'*' * 50}")
    for seconds, requests in [(20, 1), (26, 2), (115, 2)]:
        deliver(seconds)
        assert hook.requests == requests
    assert "Discord asked Morval to slow down." in referee.get("settings")

    deliver(120)
    deliver(140)
    assert (len(hook.got), hook.overruns) == (2, 0)
    hook.resets = 0
    deliver(160)
    assert marks(hook) == [f"mark{number}" for number in range(40)]
    assert len(hook.got) == 3


def test_a_hook_that_discord_does_not_know_is_never_used_again(referee, discord, hook, talk):
    hook.answers.append((404, {}, {"message": "Unknown Webhook", "code": 10015}))
    for _ in range(2):
        talk("/roll 1d6")
        deliver()
    assert hook.requests == 1
    assert "Discord no longer knows this webhook" in referee.get("discord")

    new = connect(referee, discord)
    referee.post("discord", do="trial")
    deliver()
    referee.post("discord", do="remove")
    talk("/roll 1d6")
    deliver()
    assert new.got == ["A trial notice from Morval"]


def test_the_address_is_checked_and_never_shown(referee, discord, hook, talk, settings):
    form = referee.get("discord").form("address")
    assert "not a webhook's address" in form.send(address=f"{discord.url}/other").errors["address"]
    settings.ALLOWED_PRIVATE_NETWORKS = []
    refused = form.send(address=discord.new_hook().url)
    talk("/roll 1d6")
    deliver()

    assert (refused.errors, discord.connections) == ({"address": PRIVATE}, 0)
    assert PRIVATE in referee.get("discord")
    assert not any("/api/webhooks/1" in page.html for page in (refused, referee.get("discord"), referee.get("log")))


def test_an_export_holds_no_hook(referee, hook):
    with ZipFile(BytesIO(exported(referee))) as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"The Marches" in everything
    assert hook.url.rpartition("/")[2].encode() not in everything


def test_a_hook_costs_an_action_one_query_and_no_hook_none(referee, discord, talk):
    def queries():
        with CaptureQueriesContext(connection) as made:
            talk("/roll 1d6")
        return [each["sql"] for each in made if "notices_" in each["sql"] or "dbtaskresult" in each["sql"]]

    assert queries() == []
    connect(referee, discord)
    queries()
    assert len(queries()) == 1


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("@everyone <@&12>", "@\u200beveryone \\<@\u200b&12\\>"),
        ("**a** _b_ ~~c~~ ||d|| `e` \\", r"\*\*a\*\* \_b\_ \~\~c\~\~ \|\|d\|\| \`e\` \\"),
        ("[a](b://c) :smile: so: far", r"\[a\](b\://c) \:smile: so: far"),
        ("# a\n# b", r"\# a # b"),
        ("-# a", r"\-# a"),
        ("12. a", r"12\. a"),
    ],
)
def test_text_stays_text(text, escaped):
    assert escaped_lines(text) == [escaped]


@pytest.mark.parametrize("character", "*🐉@")
def test_a_long_text_is_cut_into_messages_that_fit(character):
    messages = in_messages(escaped_lines(character * 3000))

    assert "".join(messages).count(character) == 3000
    assert max(len(each.encode("utf-16-le")) for each in messages) <= 4000
