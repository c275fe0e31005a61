"""A file that will not do is refused with the cause, and changes nothing."""

import json
import random
from io import BytesIO
from uuid import uuid4
from zipfile import ZIP_BZIP2

import pytest
from django.db import transaction

from campaigns.models import Campaign
from morval_site.exchange import archive
from morval_site.exchange.whole import import_campaign
from rules.refusal import Refusal
from tests import factories
from tests.campaigns.journal.writing import illustrated_page
from tests.driver import Person
from tests.morval_site.exchange.files import edited, exported, row_counts, rows_in, unzipped, upload, zipped
from tests.state import fresh, last_entry

STRANGE = [None, True, -1, 0, 2**70, 1e300, "", "x" * 300, "{0.__class__}", "a\0b", [], [[]], {}, {"a": None}]


@pytest.fixture
def file(referee, fight, will, bandits):
    illustrated_page(referee.member)
    referee.act(fight, will, "fight", targets=bandits[0])
    referee.post("purse", will, amount=5, direction="in")
    return exported(referee)


def first(**values):
    return lambda rows: rows[0].update(values)


def on_card(**values):
    return lambda rows: next(each for each in rows if each["role"] == "character")["card"].update(values)


def saying(text, **more):
    return first(story={"lines": [{"type": "line", "text": text, "values": {"a": "b" * 1000}}], **more})


def changing(store, field, value, subject=None):
    change = {"type": "set", "store": store, "subject": subject or str(uuid4()), "field": field}
    return first(changes=[change | {"before": value, "after": value}])


def test_each_kind_of_bad_file_is_refused_with_its_cause(referee, player, file, fight):
    files, before = unzipped(file), row_counts()
    picture = next(name for name in files if name.endswith(".webp"))
    whole = {
        "not a whole zip": [b"Wide Will", file[: len(file) // 2]],
        "not one Morval export": [zipped({"notes.txt": "x"})],
        "backup of a whole server": [zipped({"manifest.json": '{"format": 1, "migrations": []}'})],
        "would unpack to 60 MB": [zipped(files | {"tables/entry.jsonl": bytes(60 * archive.MB)})],
        "longer than 16 MB": [zipped(files | {"tables/party.jsonl": bytes(17 * archive.MB)})],
        "mostly empty lines": [zipped(files | {"tables/party.jsonl": b"\n" * 10**7})],
        "not compressed with Deflate": [zipped(files, ZIP_BZIP2)],
        "0 rows, where the manifest says 1": [zipped(files | {"tables/party.jsonl": ""})],
        "party.jsonl, line 1": [zipped(files | {"tables/party.jsonl": each}) for each in ("{", "[" * 10**5)],
        ".webp is missing": [zipped({name: each for name, each in files.items() if name != picture})],
        "not a whole JPEG": [zipped(files | {picture: files[picture][:40]})],
        "player's copy": [exported(player, "export-copy")],
        "holds one encounter": [exported(referee, "export-encounter", fight)],
    }
    edits = [
        ("its format is version 3", "manifest", lambda manifest: manifest.update(version=3)),
        ("newer Morval: it plays the rule set “chess”", "manifest", lambda manifest: manifest.update(ruleset="chess")),
        ("newer Morval: it has a table “ship”", "manifest", lambda manifest: manifest["rows"].update(ship=1)),
        ("more than 2,000,000 rows", "manifest", lambda manifest: manifest["rows"].update(entry=10**7)),
        ("has a column “user_id”", "member", first(user_id=1)),
        ("entries of version 2", "entry", first(version=2)),
        ("$.coins", "party", first(coins=-1)),
        ("$.card.move", "character", on_card(move="far")),
        ("must be from 0 to 99", "character", on_card(move=10**9)),
        ("cannot be “spork”", "character", on_card(weapon="spork")),
        ("NUL", "party", first(name="a\0b")),
        ("NUL", "entry", saying("a\0b")),
        ("clashes with another", "party", lambda rows: rows.append(rows[0])),
        ("not in the file", "party", list.clear),
        ("in the year 1", "entry", first(at="0001-01-01T00:00:00+14:00")),
        ("the house rules", "campaign", first(house_rules={"weapons": {"own_001": {"name": "Spork"}}})),
        ("the house rules", "campaign", first(house_rules={"chosen": {"rally": "never heard of"}})),
        ("the calendar", "campaign", first(own_calendar={"months": []})),
        ("its board must measure", "encounter", first(board={"width": 0})),
        *(("cannot be filled", "entry", saying(each)) for each in ("{b}", "{a.__class__}", "{a:>999999999}", "{}")),
        ("cannot be filled", "entry", first(story={"lines": [{"type": "line", "text": "x", "outward": "{b}"}]})),
        ("longer than 100,000", "entry", saying("{a}" * 1000)),
        ("cannot name a rule", "entry", saying("x", rule="a b")),
        ("lacks “turns”", "entry", first(kind="undo")),
        ("no entry can change", "entry", changing("member", "role", "referee")),
        ("no entry can change", "entry", changing("character", "campaign_id", str(uuid4()))),
        ("no entry can change", "entry", changing("campaign", "deleted_at", None)),
        ("Expected `int`", "entry", changing("character", "card.move", "far")),
    ]
    cases = [(cause, each) for cause, some in whole.items() for each in some]
    cases += [(cause, edited(file, table, change)) for cause, table, change in edits]

    for cause, bad in cases:
        page = upload(referee, bad)
        assert "it.zip failed" in page, cause
        assert cause in page
    assert row_counts() == before


def test_no_spelling_of_an_id_reaches_another_campaign(referee, outsider, will):
    victim = factories.CharacterFactory(campaign=outsider.member.campaign, coins=50)
    referee.post("purse", will, amount=5, direction="in")
    file, theirs = exported(referee), str(victim.pk)

    def aimed(spelling):
        return edited(file, "entry", lambda rows: rows[-1]["changes"][0].update(subject=spelling))

    for spelling in (victim.pk.hex, victim.pk.urn, f"{{{theirs}}}", f" {theirs}"):
        assert "damaged" in upload(referee, aimed(spelling))
    for spelling in (theirs, victim.pk.hex, victim.pk.int):
        assert "is damaged" in upload(referee, edited(file, "item", first(owner_id=spelling)))
    assert "is damaged" in upload(referee, edited(file, "party", first(campaign_id=str(victim.campaign_id))))

    plain = unzipped(aimed(theirs))
    escaped = plain["tables/entry.jsonl"].replace(theirs.encode(), theirs.replace("-", r"\u002d").encode())
    for forged in (aimed(theirs), aimed(theirs.upper()), zipped(plain | {"tables/entry.jsonl": escaped})):
        assert upload(referee, forged).status == 302
        entry = last_entry(kind="purse")
        assert "since been deleted" in Person(entry.campaign, referee.user).undo(entry)
    assert fresh(victim).coins == 50


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def mangled(rng, file):
    files = unzipped(file)
    if rng.random() < 0.25:
        spoilt = bytearray(file)
        for _ in range(rng.randint(1, 3)):
            spoilt[rng.choice([rng.randrange(len(file)), -rng.randrange(1, 1500)])] = rng.randrange(256)
        return bytes(spoilt)
    table = rng.choice([name for name, rows in json.loads(files["manifest.json"])["rows"].items() if rows])
    ids = [row["id"] for name in ("character", "side", "encounter") for row in rows_in(files, name)]

    def spoil(rows):
        holder, key = rng.choice(list(places(rows)))
        if rng.random() < 0.2:
            del holder[key]
        else:
            alike = [each for each in (*STRANGE, *ids) if type(each) is type(holder[key])]
            holder[key] = rng.choice(alike if alike and rng.random() < 0.6 else STRANGE)

    return edited(file, table, spoil)


def test_a_mangled_file_is_refused_or_gives_a_campaign_whose_pages_open(referee, file):
    rng, before, taken, tries = random.Random(7), row_counts(), 0, 60
    assert referee.client  # signed in before anything is rolled back

    for _ in range(tries):
        with transaction.atomic():
            try:
                campaign = import_campaign(
                    referee.user, uuid4(), BytesIO(mangled(rng, file)), as_exporter=True
                ).campaign
            except Refusal:
                assert Campaign.objects.count() == before["Campaign"]
            else:
                taken, referee.campaign = taken + 1, campaign
                for route in (["home"], *(["table", each] for each in campaign.encounters.all())):
                    assert referee.get(*route).status in (200, 302)
            transaction.set_rollback(True)
    assert 0 < taken < tries / 2
