"""Every field of every form, and every hidden one, given what nobody should give it."""

from itertools import cycle

import pytest
from django.db import transaction

from campaigns.models import Entry
from campaigns.web.inputs import NumberField
from characters.models import Proposal
from tests.bad_input import BAD, MARKUP
from tests.driver import Form
from tests.factories import NED, InvitationFactory, MerchantFactory, TypeFactory
from tests.state import drawings_of, fingerprint, last_entry

TRIES = 2  # for each field; the bad values go round, so each meets fields of every kind


def survives(form, *after, **good):
    """Each field is spoilt in turn among good answers, and then all at once. `after` are pages that show the result."""
    form = Form(form.person, form.url, form.fields | good)
    names = [name for name in form.fields if name != "csrfmiddlewaretoken"]
    assert form.person.client  # signed in before anything is rolled back
    values, before = cycle((None, *BAD)), fingerprint()
    hidden = [name for name in names if name.startswith("shown.")]
    asked = [name for name in names if name not in hidden]
    tries = [{name: next(values)} for name in asked for _ in range(TRIES if len(asked) < 20 else 1)]
    # The same code reads what each field showed, so it is enough that every bad value goes to one of them.
    tries += [{name: next(values) for name in hidden} for _ in range(len(BAD) // len(hidden) + 1 if hidden else 0)]
    tries += [dict.fromkeys(set(asked) - set(good) or asked, bad) for bad in BAD]
    newest, shown = Entry.objects.order_by("id").values_list("id", flat=True).last() or 0, []
    for spoilt in [{}, *(each for index, each in enumerate(tries) if each not in tries[:index])]:
        with transaction.atomic():
            page = form.send(**spoilt)
            assert page.status < (500 if spoilt else 400), page
            assert MARKUP not in page.html or page.response["Content-Type"].startswith("text/plain")
            if page.status >= 400:
                assert fingerprint() == before, spoilt
            elif after:
                # Many bad values are ignored or tidied, and so store what an earlier try has already shown.
                entries = Entry.objects.filter(id__gt=newest).order_by("id").values_list("story", "changes", "data")
                stored = fingerprint() | {"Entry": list(entries)}
                if stored not in shown or MARKUP in spoilt.values():
                    shown.append(stored)
                    assert all(MARKUP not in form.person.get(*route).html for route in after)
            transaction.set_rollback(True)


def test_campaigns_and_people(referee, player, signed_out, campaign):
    survives(referee.open("/").form("name"), name="Another")
    survives(referee.get("settings").form("name"), ["home"])
    survives(referee.get("people").form("days"))
    kind = TypeFactory(campaign=campaign)
    survives(referee.get("share").form("types"), types=kind)
    survives(referee.form("change-member", player.member), change="referee")
    link = InvitationFactory(campaign=campaign).get_absolute_url()
    for bad in BAD:
        assert signed_out.send(link, {"username": bad, "password1": bad, "password2": "other"}).status == 422


def test_house_rules(referee):
    survives(referee.get("amend", "options").form("rally"))
    survives(referee.get("amend", "tables", "tie").form("kept"))
    survives(referee.get("amend", "missiles").form("name"), name="Bolas", bands='5" 5+', strike=0, ammunition="Bolas")
    survives(referee.get("amend", "spells").form("name"), name="Zap", cost=1)


def test_cards(referee, player, will, party):
    page, sheet = referee.get("character", will), ["character", will]
    survives(player.get("edit-card", will).form("name"), sheet)
    survives(player.get("new-card").form("name"), preview="yes")
    survives(referee.get("ready-made").form("home"), card="Scout")
    survives(referee.post("paste", text=NED).form("text"), confirm="yes")
    survives(page.form("referee_notes"), sheet)
    survives(referee.form("kit", will), sheet, item="Rope", count=1)
    survives(page.form("reason"), sheet, direction="in", amount=1)
    survives(referee.get("party", party).form("name"), ["characters"])
    player.post("kit", will, item="Rope", count=1)
    survives(referee.form("proposal", Proposal.objects.get()), approve="yes")


def test_belongings(referee, player, will, knight, party):
    referee.post("purse", will, amount=100, direction="in")
    page, ledger = player.get("ledger", will), ["ledger", will]
    survives(page.form("to"), ledger, do="give", amount=1)
    survives(page.form("among"), ledger, do="split")
    survives(referee.get("pool", party).form("reason"), ["pool", party], direction="in", amount=1)
    page = referee.get("item", will, item="Quarrel")
    survives(page.form("to"), do="give")
    survives(page.form("nature"), ["character", will], do="nature", name="Black dart", nature="Ignite")
    survives(player.form("refit", will), item="Sword", verb="Put away")


def test_the_market(referee, player, will):
    referee.post("purse", will, amount=1000, direction="in")
    stall = MerchantFactory(campaign=referee.campaign, sections=["meals", "hirelings"])
    survives(referee.get("edit-merchant", stall).form("name"), ["market"])
    survives(referee.get("wares", stall).form("ask"), ["merchant", stall], item="Mace", ask=5)
    survives(referee.get("amend", "prices").form("name"), name="Ladder", section="gear", sells=3)
    survives(player.get("hire", stall, kind="Soldier").form("name"), ["market"])
    basket = player.get("merchant", stall).form("purse")
    lunch = {next(name for name in basket.fields if name.startswith("n-")): 1}
    survives(basket, do="trade", quoted=20, **lunch)
    basket.send(do="haggle", **lunch)
    survives(referee.get("merchant", stall).form("throws"), do="throw", face=6)


def test_making_and_keeping_characters(player, other_player, will):
    page, sheet = player.get("character", will), ["character", will]
    survives(player.get("guided-card").form("name"), name="Ann")
    survives(page.form("private_notes"), sheet)
    survives(page.form("new_player"), new_player=other_player.member)


def test_preparation(referee, prepared, bandits):
    page, side = referee.get("prepare", prepared), prepared.sides.last()
    survives(referee.get("encounters").form("name"), name="Another")
    survives(page.form("notes"))
    survives(page.form("who"), who="ready:Wolf")
    survives(referee.get("side", prepared, side).form("name"))
    survives(referee.get("figure", prepared, bandits[0]).form("name"))
    survives(referee.form("figure", prepared, bandits[0]), step="hide")
    survives(referee.form("side", prepared, side), step="hide")
    survives(referee.form("encounter-step", prepared), step="start")


def test_the_table(referee, player, fight, will, knight, bandits):
    survives(player.form("chat", fight), text="/roll 2d6")
    both = f"{bandits[1].pk},{bandits[2].pk}"
    survives(referee.form("change-selected", fight), actor=both, step="reveal_card")
    referee.act(fight, will, "fight", targets=bandits[0], do="type")
    for face in (3, 2):
        referee.get("table", fight).form("face").send(face=face)
    entry, table = last_entry(), referee.get("table", fight)
    survives(referee.form("undo", entry), through=entry.uuid)
    survives(referee.get("overrule", entry).form("through"), verdict="0.1")
    survives(table.button("/end-move/"))
    survives(table.button("/due/"), real_dice="on")
    survives(table.form("due"), choice=0, real_dice="on")
    survives(referee.order(fight, knight, "move"))
    survives(referee.order(fight, knight, "drop_stone", target=bandits[1], inches=3), do="type")
    referee.act(fight, knight, "fight", targets=bandits[1], do="type")
    survives(referee.get("table", fight).form("face"), face=3)


def test_the_board(referee, player, fight, will):
    table, move = ["table", fight], {"figure": will.pk, "start": "5 5", "move": 1}
    survives(referee.get("board", fight).form("width"), table)
    referee.post("board", fight, width=20, height=20)
    referee.post("set-out", fight, who=will, points="5 5")
    referee.post("draw", fight, kind="door", points="1 1,2 1")
    door = drawings_of(fight)[0]["id"]
    survives(referee.form("draw", fight), table, kind="ford", points="1 1,5 1,5 5")
    survives(referee.form("set-out", fight), table, who="rest", points="9 9")
    survives(referee.get("feature", fight, door).form("strength"), table)
    survives(player.form("move-figure", fight), table, **move, to="6 6", gait="walk")
    referee.post("encounter-step", fight, step="finish")
    for bad in BAD:
        assert player.get("move-figure", fight, figure=will, to=bad).status == 409
        assert player.get("map", fight, v=bad, after=bad).status == 404
        assert player.get("replay", fight, step=bad).status in (200, 409)


def test_addresses(referee, fight, will):
    asked = [
        (["reference"], "q"),
        (["new-card"], "home"),
        (["print-character", will], "paper"),
        (["character", will], "before"),
        (["earlier", fight], "before"),
        *((route, name) for route in (["log"], ["log-filters", fight]) for name in ("kind", "figure", "secret")),
        (["log"], "at"),
        (["log"], "before"),
        (["hearers"], "to"),
        (["jump"], "q"),
        (["table", fight], "as"),
        (["table-stream", fight], "after"),
        (["panel", fight], "actor"),
        (["panel", fight], "action"),
        (["due-odds", fight], "due"),
    ]
    for route, name in asked:
        for bad in BAD:
            page = referee.get(*route, **{name: bad})
            assert page.status in (200, 404, 409)
            assert MARKUP not in page.html


def test_a_body_in_an_encoding_that_can_spell_a_lone_surrogate_is_refused(player, fight):
    body = b'--b\r\nContent-Disposition: form-data; name="text"\r\n\r\n+2AA-\r\n--b--\r\n'
    kind = "multipart/form-data; boundary=b; charset=utf-7"

    assert player.client.generic("POST", player.url("chat", fight), body, kind).status_code == 400


@pytest.mark.parametrize(
    ("typed", "number"), [("+2", 2), ("− 1", -1), ("1,5", 1.5), ('12"', 12), (" 7+ ", 7), ("3 inches", 3), (".5", 0.5)]
)
def test_a_number_is_read_as_people_type_it(typed, number):
    assert NumberField(low=-99, high=99, decimals=1).clean(typed) == number


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("1,000", "two ways"), ("ten", "not a number"), ("1.5", "whole number"), ("10000", "to 9,999")],
)
def test_a_number_that_will_not_do_is_kept_beside_its_cause(referee, will, typed, cause):
    page = referee.get("character", will).form("item").send(item="Rope", count=typed)

    assert cause in page.errors["count"]
    assert page.form("item").fields["count"] == [typed]


def test_experience_quests_and_people(referee, player, will, fight, bandits):
    survives(referee.get("award").form("points"), points=9, reason="valour")
    referee.post("award", who=will, points=9, reason="valour")
    survives(player.get("advance", will).form("steps"))
    quest = referee.post("new-page", title="Errand", kind="quest").location.split("/")[-2]
    survives(player.form("quest-steps", quest), words="Knock")
    survives(referee.get("quest-reward", quest).form("coins"), experience=1)
    referee.post("survivors", fight, figure=bandits[0])
    page = referee.get("person", bandits[0])
    survives(page.form("attitude"))
    survives(page.form("secret"), text="A word")
