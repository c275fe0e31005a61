"""A long campaign, out of a real server and into it again. Each step has a new server, so the peaks are its own."""

import os
import random
import re
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from uuid import uuid4

from django.db import connection
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from PIL import Image

from tests.bench.figures import Figure, at_most
from tests.bench.web_server import database
from tests.servers import Server

ENTRIES = 100_000
MB = 2**20
BROWSERS_WAIT = 300  # seconds; less than either proxy does
TOKEN = "a" * 32
# Ids differ in a copy, and the order of keys with them, so JSON is compared by its length.
LOG_DIGEST = """
    SELECT md5(string_agg(concat(kind, at, move, undone, length(story::text), length(changes::text)), '' ORDER BY id))
    FROM (SELECT * FROM campaigns_entry WHERE campaign_id = %s ORDER BY id LIMIT %s) entries
"""
PICTURES_DIGEST = "SELECT array_agg(md5(content) ORDER BY md5(content)) FROM campaigns_picture WHERE campaign_id = %s"


def long_campaign():
    from campaigns import pictures
    from tests.bench import web_seed

    web_seed.leave_room_for_the_past()
    group = web_seed.fight(20)
    web_seed.with_a_past(group, ENTRIES, 0)
    noise = Image.frombytes("RGB", (2048, 2048), random.Random(1).randbytes(3 * 2048**2))
    noise.save(drawn := BytesIO(), "PNG", compress_level=0)
    picture, referee = pictures.checked(drawn, 2048), group.members[0]
    for _ in range(pictures.MOST_BYTES_A_CAMPAIGN // len(picture.content)):
        referee.campaign.pictures.create(content=picture.content, width=picture.width, height=picture.height)
    web_seed.settle()
    return group, web_seed.cookie_of(referee)


def digests(campaign):
    with connection.cursor() as cursor:
        log = cursor.execute(LOG_DIGEST, [campaign, ENTRIES]).fetchone()
        return log, cursor.execute(PICTURES_DIGEST, [campaign]).fetchone()


@contextmanager
def measured(name, session, found):
    how = {"database_url": os.environ["DATABASE_URL"], "data_dir": os.environ["MORVAL_DATA_DIR"]}
    with Server(**how) as server, closing(HTTPConnection("127.0.0.1", server.port)) as http:
        cookies = f"morval-session-{server.port}={session}; morval-csrf-{server.port}={TOKEN}"

        def ask(path, body=None):
            headers = {"Cookie": cookies, "X-CSRFToken": TOKEN, "Content-Type": MULTIPART_CONTENT}
            http.request("POST" if body else "GET", path, body, headers)
            return http.getresponse()

        began, process = time.monotonic(), Path(f"/proc/{server.process.pid}")
        yield ask
        seconds = time.monotonic() - began
        ticks = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:13]))
        peak = int(re.search(r"VmHWM:\s+(\d+)", (process / "status").read_text())[1]) / 1024
    found += [
        at_most(f"{name}: time", seconds, BROWSERS_WAIT, "s"),
        Figure(f"{name}: the server's processor time", f"{ticks / os.sysconf('SC_CLK_TCK'):.1f} s"),
        at_most(f"{name}: the server's peak memory", peak, 300, "MB"),
    ]


def figures():
    found = []
    with database():
        group, session = long_campaign()
        with measured("Export", session, found) as ask:
            file = BytesIO((answer := ask(group.url("export-campaign"))).read())
            assert answer.status == 200, file.getvalue()[:5000]
        file.name = "long.morval.zip"
        body = encode_multipart(BOUNDARY, {"key": uuid4(), "as_exporter": "on", "file": file})
        with measured("Import", session, found) as ask:
            answer = ask("/import/", body)
            assert answer.status == 302, answer.read()[:5000]
        same = digests(answer.headers["Location"].split("/")[2]) == digests(group.campaign)
    yield Figure("The file", f"{len(file.getvalue()) / MB:.0f} MB")
    yield from found
    yield Figure("The copy's log and pictures match", "yes" if same else "no", "yes", same)
