"""A whole campaign, out and in again."""

import re
from collections import Counter
from datetime import timedelta
from uuid import uuid4

import msgspec
import pytest
from django.apps import apps
from django.db.models import JSONField
from django.utils import timezone

from campaigns.journal.services import Version, write_page
from campaigns.models import Campaign, Invitation, Member
from encounters.play.real_dice import step_of
from morval_site.exchange.shapes import shape_of, stated_shapes
from morval_site.exchange.tables import EXPORTED, LEFT_OUT, campaign_rows, columns, table_name
from morval_site.home.news import news_for
from rules.registry import RULE_SETS
from tests import factories
from tests.driver import Person
from tests.morval_site.exchange.files import edited, exported, row_counts, unzipped, upload, zipped
from tests.morval_site.exchange.played import played_sample
from tests.released.describing import log_as_read
from tests.state import fresh, last_entry

ID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


def imported(person, file, **fields):
    page = upload(person, file, **fields)
    assert page.status == 302, page
    member = Member.objects.get(user=person.user, campaign=re.search(ID, page.location)[0])
    return Person(member.campaign, member.user, member)


def test_every_model_and_column_is_exported_or_left_out_for_a_reason():
    known = set()
    for model in apps.get_models():
        label, app = model._meta.label_lower, model._meta.app_label
        assert (model in EXPORTED) != (label in LEFT_OUT or app in LEFT_OUT), label
        assert model not in EXPORTED or not model._meta.many_to_many
        known |= {app, label, *(f"{label}.{each.name}" for each in model._meta.concrete_fields)}
    assert LEFT_OUT.keys() <= known

    for key in RULE_SETS:
        for column in (column for model in EXPORTED for column in columns(model).values()):
            assert shape_of(column, key)
            assert not column.is_relation or column.related_model in EXPORTED, column
            assert not isinstance(column, JSONField) or f"{table_name(column.model)}.{column.name}" in stated_shapes(
                key
            )


def everything(campaign):
    """Every column of every row, whether or not it is in a file, less what must differ. Ids are read as blanks."""
    differing = {"member": {"user_id", "name", "seen_until", "shown_until"}, "entry": {"id"}, "item": {"id"}}
    differing |= {"drawing": {"id"}, "encounter": {"drawing_edits"}}

    def blanked(value):
        if isinstance(value, dict):
            return tuple(sorted(((blanked(key), blanked(each)) for key, each in value.items()), key=repr))
        return tuple(map(blanked, value)) if isinstance(value, list) else re.sub(ID, "", repr(value))

    found = {}
    for model in EXPORTED:
        names = {each.attname for each in model._meta.concrete_fields} - differing.get(table_name(model), set())
        found[table_name(model)] = [blanked(row) for row in campaign_rows(model, campaign).values(*names)]
    return found


def ids_in(campaign):
    rows = [list(campaign_rows(model, campaign).values(*columns(model))) for model in EXPORTED]
    return Counter(re.findall(ID, msgspec.json.encode(rows).decode()))


def test_a_played_campaign_comes_back_whole_and_can_go_on(db):
    users = factories.UserFactory(username="Rhea"), factories.UserFactory(username="Pip")
    old = played_sample(*users)
    rhea, pip = (old.members.get(user=user) for user in users)
    file = exported(Person(old, rhea.user, rhea))
    was, old_ids, news = everything(old), ids_in(old), [each.title for each in news_for(pip).groups]
    assert all(was.values())

    referee = imported(Person(old, rhea.user), file)
    new = referee.campaign
    seat = new.members.get(user=None)
    assert [log_as_read(each)[:-1] for each in (referee.member, seat)] == [log_as_read(rhea), log_as_read(pip)]
    assert [each.title for each in news_for(seat).groups if each.title != "The campaign"] == [
        each for each in news if each != "The campaign"
    ]
    last_entry(campaign=new).delete()
    now = everything(new)
    assert now["entry"] == was["entry"]
    for name, rows in was.items():
        assert Counter(now[name]) == Counter(rows), name
    assert not ids_in(new).keys() & old_ids.keys()
    assert sorted(ids_in(new).values()) == sorted(old_ids.values())

    gaol, ford = (new.encounters.get(name=name) for name in ("The Sunken Gaol", "Ambush at the Ford"))
    page = referee.get("page", new.pages.get(title="Map"))
    assert referee.open(re.search(r'<img src="(/c/[^"]+)"', page.html)[1]).status == 200
    assert [referee.get(*each).status for each in (["home"], ["table", gaol], ["recap", ford])] == [200] * 3
    referee.post("give-die", gaol, throw := gaol.unfinished_throws.get(), answer="cancel", step=step_of(throw))
    assert referee.undo(last_entry(campaign=new, kind="end_move", place=gaol.pk)).status == 204
    assert (gaol.move, fresh(gaol).move) == (2, 1)
    assert everything(old) == was


def test_one_file_makes_a_campaign_each_time_but_a_retry_makes_none(referee, will):
    file, key = exported(referee), uuid4()

    made = [imported(referee, file, key=each).campaign for each in (key, key, uuid4())]

    assert made[0] == made[1] != made[2]
    assert Campaign.objects.count() == 3
    assert made[0].parties.count() == 1


def test_a_link_to_another_site_keeps_its_id(referee, will):
    text = f"https://maps.example/{uuid4()} and /c/{referee.campaign.pk}/characters/{will.pk}/"
    write_page(referee.member, uuid4(), Version("Links", text=text))

    new = imported(referee, exported(referee)).campaign

    assert new.pages.get().text == f"{text.split()[0]} and /c/{new.pk}/characters/{new.characters.get().pk}/"


def test_a_file_that_was_unpacked_saved_on_windows_and_zipped_again_is_the_same(referee, will):
    files = {
        f"export/{name}": b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n") + b"\r\n"
        for name, content in unzipped(exported(referee)).items()
    }

    new = imported(referee, zipped(files | {"__MACOSX/export/._manifest.json": b"\0"})).campaign

    assert new.characters.get().card == will.card


def test_columns_and_tables_that_an_earlier_version_lacked_take_their_defaults(referee, will):
    file = edited(exported(referee), "character", lambda rows: [rows[0].pop(each) for each in ("retired", "type_id")])
    file = edited(file, "manifest", lambda manifest: manifest["rows"].pop("hire"))

    assert imported(referee, file).campaign.characters.get().retired is False


@pytest.fixture
def moved(referee, player, will, miste, removed, outsider):
    """The campaign as Otto has imported it, with Rhea, Pip and Olga yet to return."""
    type(will).objects.filter(pk=will.pk).update(private_notes="Afraid of geese")
    return imported(outsider, exported(referee), as_exporter="")


def link_for(referee, name):
    return referee.campaign.invitations.get(seat__name=name, revoked=False).get_absolute_url()


def test_a_player_returns_to_their_own_character_by_their_own_link(moved, signed_out, other_player):
    will, link = moved.campaign.characters.get(name="Wide Will"), link_for(moved, "Pip")
    assert sorted(str(each.seat) for each in moved.campaign.invitations.all()) == ["Olga", "Pip", "Rhea"]
    assert "For Pip alone" in moved.get("people")
    assert Person(moved.campaign, other_player.user).get("home").status == 404  # the same name is not the same person

    form = signed_out.open(link).form("username")
    assert form.fields["username"] == ["Pip"]
    form.send(username="Pippa", password1="a ford at dusk", password2="a ford at dusk")

    signed_out.campaign = moved.campaign
    assert "Afraid of geese" in signed_out.get("character", will)
    assert signed_out.get("settings").status == 404
    assert "Pip returns as Pippa" in log_as_read(moved.member)[-1]
    assert other_player.send(link, {}).status == 404


def test_a_link_can_be_replaced_and_dies_with_its_place(moved, player):
    seat, first = moved.campaign.members.get(name="Pip"), link_for(moved, "Pip")
    moved.post("change-member", seat, change="invite")
    second = link_for(moved, "Pip")
    assert [player.open(each).status for each in (first, second)] == [404, 200]

    moved.post("change-member", seat, change="remove")

    assert [player.open(each).status for each in (second, link_for(moved, "Olga"))] == [404, 200]
    assert moved.post("change-member", moved.member, change="invite").status == 404


def test_someone_who_came_in_by_the_common_link_can_leave_and_take_their_place(moved, player):
    common = Invitation.objects.create(campaign=moved.campaign, role="player", expires_at=timezone.now() + timedelta(1))
    pip = Person(moved.campaign, player.user)
    pip.send(common.get_absolute_url(), {})
    pip.post("leave")

    pip.send(link_for(moved, "Pip"), {})

    assert moved.campaign.characters.get(name="Wide Will").controller.user == player.user


def test_a_referee_who_has_not_returned_cannot_be_left_in_charge(moved):
    before = row_counts()

    assert "needs a referee" in moved.post("leave")
    assert moved.post("change-member", moved.campaign.members.get(name="Rhea"), change="hand-over").status == 404
    assert row_counts() == before
