"""The limits on a request's size, against the real server."""

from contextlib import closing
from http.client import HTTPConnection

from tests.morval_site.visitor import Visitor
from tests.servers import Server

MB = 1024 * 1024
UPLOAD, FORM = "multipart/form-data; boundary=x", "application/x-www-form-urlencoded"


def upload(size):
    start, end = b'--x\r\nContent-Disposition: form-data; name="map"; filename="map.png"\r\n\r\n', b"\r\n--x--\r\n"
    return start + bytes(size - len(start + end)) + end


def test_only_an_upload_from_someone_signed_in_may_be_large(migrated_database):
    with Server(database_url=migrated_database) as server:
        ann = Visitor()
        ann.submit(server.first_account_link, username="Ann", password1="a ford at dusk", password2="a ford at dusk")
        signed_in = "; ".join(f"{cookie.name}={cookie.value}" for cookie in ann.cookies)
        made_up = f"morval-session-{server.port}={'a' * 32}"

        for cookies, kind, body, refusal in [
            (signed_in, UPLOAD, upload(16 * MB), None),
            (signed_in, UPLOAD, iter([upload(3 * MB)]), None),
            (signed_in, UPLOAD, upload(16 * MB + 1), b"16 MB."),
            (signed_in, UPLOAD, iter([upload(17 * MB)]), b"16 MB."),
            (signed_in, FORM, b"x" * (2 * MB + 1), b"2 MB."),
            ("", UPLOAD, upload(2 * MB + 1), b"2 MB until you sign in."),
            (made_up, UPLOAD, iter([upload(3 * MB)]), b"2 MB until you sign in."),
        ]:
            with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
                connection.request("POST", "/nowhere/", body, {"Cookie": cookies, "Content-Type": kind})
                response = connection.getresponse()
                assert response.status == (413 if refusal else 404)
                assert not refusal or b"the limit is " + refusal in response.read()

        garbled = ann.open(f"{server.url}/nowhere/", b"x" * 5000, {"Content-Type": UPLOAD})
        assert (garbled.status, server.log) == (400, [])
