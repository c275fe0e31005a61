import gzip
import json
import os
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

from morval_site.exchange.unpacking import import_part
from morval_site.exchange.whole import import_campaign
from tests import factories
from tests.driver import Person
from tests.released.describing import describe
from tests.released.playing_on import play_on
from tests.servers import CHECKOUT

VERSIONS = sorted(each.parent for each in Path(__file__).parent.glob("*/expected.json"))
EXPORTS = [each for folder in VERSIONS for each in sorted(folder.glob("*-campaign.zip"))]


def expected(folder, name="expected.json"):
    return json.loads((folder / name).read_text("utf-8"))


def assert_whole(found, was):
    """A later version may have more tables."""
    assert found | {"rows": {name: found["rows"][name] for name in was["rows"]}} == was


def test_there_are_fixtures():
    assert EXPORTS


@pytest.mark.parametrize("path", EXPORTS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_released_export_opens_whole(db, path):
    with path.open("rb") as file:
        member = import_campaign(factories.UserFactory(username="Rhea"), uuid4(), file, as_exporter=True)
    campaign = member.campaign
    campaign.entries.latest("id").delete()  # which tells of the import

    assert_whole(describe(campaign), expected(path.parent)[campaign.name])
    assert play_on(campaign) == expected(path.parent, "played_on.json")[campaign.name]
    referee = Person(campaign, member.user, member)
    for encounter in campaign.encounters.all():
        assert referee.open(encounter.get_absolute_url()).status == 200
        if encounter.state == "finished":
            assert referee.get("replay", encounter, step=2).status == 200
    with path.with_name(path.name.replace("campaign", "encounter")).open("rb") as file:
        assert referee.get("prepare", import_part(member, uuid4(), file).data["encounter"]).status == 200


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
def test_a_released_database_is_upgraded_whole(folder, empty_database):
    with psycopg.connect(empty_database) as database:
        database.execute(gzip.decompress((folder / "database.sql.gz").read_bytes()))
    env = os.environ | {"DATABASE_URL": empty_database, "SECRET_KEY": "unused", "MORVAL_BACKUPS": "off"}

    said = subprocess.check_output([sys.executable, "-m", "tests.released.describing"], env=env, cwd=CHECKOUT)

    described, played_on = json.loads(said)
    for name, was in expected(folder).items():
        assert_whole(described[name], was)
    assert played_on == expected(folder, "played_on.json")
