"""Uploads to a real server."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from io import BytesIO
from itertools import pairwise
from uuid import uuid4

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django_tasks_db.models import DBTaskResult
from PIL import Image

from campaigns.models import Picture
from tests.databases import url_of_test_database
from tests.processes import peak_megabytes, until
from tests.servers import PATIENCE, Server

TOKEN = "a" * 32


def send_picture(server, session, path, content):
    cookies = f"morval-session-{server.port}={session}; morval-csrf-{server.port}={TOKEN}"
    headers = {"Cookie": cookies, "X-CSRFToken": TOKEN, "Content-Type": MULTIPART_CONTENT}
    body = encode_multipart(BOUNDARY, {"key": uuid4(), "picture": SimpleUploadedFile("it.png", content)})
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE)) as http:
        http.request("POST", path, body, headers)
        return http.getresponse().status


def square(side):
    Image.new("P", (side, side)).save(file := BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.django_db(transaction=True)
def test_the_web_process_does_not_grow_when_huge_or_long_pictures_arrive_at_once(player, cluster_url):
    session, path = player.client.session.session_key, player.url("add-page-picture")
    files = [square(7000)] * 2 + [square(10) + bytes(20 * 2**20)] * 3
    with Server(database_url=url_of_test_database(cluster_url), env={"SECRET_KEY": settings.SECRET_KEY}) as server:
        send_picture(server, session, path, square(10))
        before = peak_megabytes(server.process.pid)

        with ThreadPoolExecutor(len(files)) as senders:
            assert set(senders.map(lambda each: send_picture(server, session, path, each), files)) == {200}
        until(lambda: DBTaskResult.objects.finished().count() == 6)

        assert peak_megabytes(server.process.pid) - before < 40
    assert sorted(Picture.objects.values_list("width", flat=True)) == [10, 10, 10, 10, 2000, 2000]
    runs = DBTaskResult.objects.order_by("started_at")
    assert all(first.finished_at <= second.started_at for first, second in pairwise(runs))
