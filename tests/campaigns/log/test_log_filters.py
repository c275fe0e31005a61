"""The filters, and the index behind them and search."""

import re
from threading import Event
from uuid import uuid4

import pytest
from django.http import QueryDict

from campaigns.log import filters, index, talk
from campaigns.log.filters import Filter, headings
from campaigns.log.models import Term
from campaigns.log.reading import PAGE, ShownLine, entries_for, show_all
from campaigns.search.sources import Hit, Query
from morval_site.home import news
from morval_site.search import sources
from rules.registry import RULE_SETS
from tests import factories
from tests.morval_site.exchange.played import played_sample
from tests.state import last_entry


@pytest.fixture(autouse=True)
def short_stretches(monkeypatch):
    monkeypatch.setattr(index, "STRETCH", 2)
    monkeypatch.setattr(index, "AT_A_TIME", 5)
    monkeypatch.setattr(index, "INDEXED_TOGETHER", 5)
    monkeypatch.setattr(index, "MAX_WAITING_TERMS", 50)


def say(person, place, *texts):
    return [talk.say(person.member, uuid4(), place.pk, text)[0] for text in texts]


def headlines(page):
    return [each.headline for _, entries in page.response.context["runs"] for each in entries]


@pytest.mark.parametrize("key", RULE_SETS)
def test_every_action_has_a_heading(key):
    tags = {tag for each in headings(key).values() for tag in each.tags}

    assert {f"kind:{each}" for each in RULE_SETS[key].play.actions} <= tags


def test_the_index_finds_just_what_reading_every_entry_would(db, monkeypatch):
    monkeypatch.setattr(filters, "PAGE", 10_000)
    monkeypatch.setattr(sources, "MAX_HITS", 10_000)
    campaign = played_sample(factories.UserFactory(), factories.UserFactory())
    known = headings(campaign.ruleset_key)
    figures = campaign.characters.filter(name__in=("Wide Will", "Tiger")).values_list("pk", flat=True)

    for viewer in campaign.members.all():
        shown = show_all(viewer, entries_for(viewer).order_by("id"))
        assert {each.kind for each in shown} - {""} <= {tag[5:] for each in known.values() for tag in each.tags}
        for query in (
            *(f"kind={each}" for each in known),
            *(f"figure={each}" for each in figures),
            "kind=goods&secret=1",
        ):
            wanted = Filter.from_query(viewer, QueryDict(query))
            expected = [each for each in shown if all(group & set(each.tags.split()) for group in wanted.groups)]
            assert wanted.page(viewer, entries_for(viewer), None).entries == expected, query
        standing = [each for each in reversed(shown) if not each.undone and each.kind != "journal"]
        for typed in ("wil", "WIDE will's", "cafe", "e", "→", "tiger", "the ford", "{who}", "tigers", "parries", "men"):
            query = Query.of(typed)
            expected = [
                str(each.id)
                for each in standing
                if query.matches(each.headline, *(line.text for line in each.details if isinstance(line, ShownLine)))
            ]
            assert [hit.url[-36:] for hit in sources.log(viewer, query)] == expected, typed
    assert Term.objects.exists()


def test_filters_pick_by_kind_figure_and_secrecy(referee, player, fight, will, miste, bandits):
    referee.act(fight, will, "engage", targets=bandits[0])
    say(referee, fight, "Hello", "/w pip Psst", "/secret 1d6")

    assert headlines(player.get("log", kind="talk")) == ["Psst", "Hello"]
    assert headlines(player.get("log", kind="whispers")) == ["Psst"]
    assert len(headlines(player.get("log", kind=["melee", "whispers"]))) == 2
    assert len(headlines(player.get("log", kind="melee", figure=bandits[0]))) == 1
    assert headlines(player.get("log", kind="melee", figure=miste)) == []
    assert [each[:10] for each in headlines(referee.get("log", kind="talk", secret=True))] == ["Rhea rolls"]
    assert "Secrets only" not in player.get("log")


def test_a_hidden_figure_is_in_no_filter_tag_or_term_of_a_players(referee, player, campaign, fight, will):
    lurker = factories.CharacterFactory(campaign=campaign, name="Xyzzy")
    factories.add_figures(referee.member, fight, lurker, hidden=True)
    referee.act(fight, lurker, "set_status", fatigue=1)
    referee.end_move(fight)
    [last, *_] = say(referee, fight, "one", "two")

    def pages(person, **query):
        return [
            person.get("log", figure=lurker, **query),
            person.get("earlier", fight, before=last.uuid, figure=lurker, **query),
            person.get("log-filters", fight, **query),
        ]

    assert all("Xyzzy" in page for page in pages(referee))
    assert not any("Xyzzy" in page for page in [*pages(player), *pages(referee, **{"as": player.member})[1:]])
    assert headlines(pages(player)[0]) == []
    assert str(lurker.pk) not in player.get("log").html + player.get("table", fight).html
    assert set(Term.objects.filter(text__in=("xyzzy", f"of:{lurker.pk}")).values_list("readers")) == {("referees",)}


def test_a_filter_is_kept_from_page_to_page(player, fight, monkeypatch):
    monkeypatch.setattr(filters, "PAGE", 2)
    *_, last = say(player, fight, *(text for number in range(5) for text in (f"/w gm w{number}", "aloud")))
    page, read = player.get("earlier", fight, before=last.uuid, kind="whispers"), []

    while more := re.search(r'earlier" hx-get="([^"]+)', page.html):
        read.append(re.findall(r"w\d|aloud", page.text))
        page = player.open(more[1].replace("&amp;", "&"))

    assert [*read, re.findall(r"w\d|aloud", page.text)] == [["w3", "w4"], ["w1", "w2"], ["w0"]]


def test_search_reads_only_the_stretches_that_hold_its_words(player, fight, monkeypatch):
    monkeypatch.setattr(sources, "MAX_ENTRIES", 6)
    say(player, fight, f"{'a' * 1500}plugh{'語' * 400}", *["chatter"] * 20)

    for typed in ("plugh", f"{'a' * 150}plugh語"):
        assert [type(each) for each in sources.log(player.member, Query.of(typed))] == [Hit]
    assert list(sources.log(player.member, Query.of("unicorn"))) == []


def test_a_search_result_opens_the_log_around_its_entry(player, fight):
    say(player, fight, "before", "plugh", "after", *["chatter"] * PAGE)
    [(hit, _)] = player.get("search", q="plugh").response.context["groups"][0]["hits"]

    page = player.open(hit.url.partition("#")[0])

    assert "after Pip plugh Pip before" in page
    assert re.search(rf'class="sought"[^>]*><article[^>]*id="{hit.url.partition("#")[2]}"', page.html)
    assert "Later entries" in page


def test_news_looks_back_only_so_far_and_secrets_do_not_count(referee, player, fight, will, monkeypatch):
    monkeypatch.setattr(news, "MAX_UNREAD", 3)
    player.post("news-read", through=last_entry().uuid)
    referee.post("purse", will, amount="1 pezzo", direction="in", reason="plugh")
    say(referee, fight, "one", "two", *["/secret d6"] * 3)
    within = player.get("home")

    say(referee, fight, "three")

    for page, cut_short in ((within, False), (player.get("home"), True)):
        assert ("plugh" in page, "Older changes are in the log" in page) == (not cut_short, cut_short)


def test_the_hourly_chore_indexes_logs_unless_the_server_is_stopping(referee, fight):
    say(referee, fight, "unicorn", "one", "two")
    stopping = Event()
    stopping.set()

    index.update_all_indexes(stopping)
    assert not Term.objects.exists()
    index.update_all_indexes(Event())
    assert Term.objects.filter(text="unicorn").exists()


def test_an_entry_that_is_indexed_during_a_search_is_found_once(referee, fight, monkeypatch):
    said = say(referee, fight, *["unicorn"] * 5)
    index.update_index(fight.campaign_id)
    monkeypatch.setattr(index, "update_index", lambda campaign_id: 0)  # as it was, just before another request's

    found = index.candidates(referee.member, entries_for(referee.member), said[-1].pk, words=["unicorn"])

    assert [each.pk for each in found if each.kind == "chat"] == [each.pk for each in said[-2::-1]]


def test_the_entries_between_two_are_only_those_that_the_reader_may_read(referee, player, other_player, fight):
    first, secret, _, last = say(other_player, fight, "first", "/w gm unheard", "aloud", "last")

    between = player.get("earlier", fight, after=first.uuid, before=last.uuid)

    assert re.findall("first|unheard|aloud|last|Later entries", between.text) == ["aloud"]
    assert "unheard" in referee.get("earlier", fight, after=first.uuid, before=last.uuid)
    for after in (secret.uuid, "nonsense"):
        assert player.get("earlier", fight, after=after, before=last.uuid).status == 404
