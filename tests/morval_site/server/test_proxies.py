"""The files in deploy/, in a real nginx and a real Caddy on loopback. Each is tried where it is installed."""

import re
import shutil
import subprocess
from contextlib import closing, suppress
from http.client import HTTPSConnection

import psycopg
import pytest

from tests.crashes import Host
from tests.morval_site.visitor import Visitor
from tests.processes import free_port, hears, running, until
from tests.servers import CHECKOUT, PATIENCE, Server


def nginx(folder, port, upstream):
    site = (CHECKOUT / "deploy/nginx.conf").read_text()
    for old, new in {
        r"listen \[::\].*": "",
        "listen 80": f"listen 127.0.0.1:{free_port()}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": upstream,
        "/etc/letsencrypt/live/morval.example|/var/log/nginx": str(folder),
    }.items():
        site = re.sub(old, new, site)
    scratch = "".join(f"{use}_temp_path {folder};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "config").write_text(f"daemon off; master_process off; pid pid; events {{}} http {{ {scratch} {site} }}")
    return ["nginx", "-p", folder, "-e", "stderr", "-c", folder / "config"]


def caddy(folder, port, upstream):
    site = (CHECKOUT / "deploy/Caddyfile").read_text().replace("{\n", "{\nadmin off\nauto_https off\n", 1)
    own = f"https://127.0.0.1:{port} {{\nbind 127.0.0.1\ntls {folder}/fullchain.pem {folder}/privkey.pem\n"
    site = site.replace("{$MORVAL_DOMAIN:morval.example} {", own).replace("127.0.0.1:8000", upstream)
    (folder / "config").write_text(site)
    return ["caddy", "run", "--adapter", "caddyfile", "--config", folder / "config"]


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """Self-signed, and trusted by this test alone."""
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=127.0.0.1"
    subprocess.run([*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))


class Behind(Server):
    def __init__(self, url, **how):
        super().__init__("serve", "--url", url, **how)
        self.public_url, self.port = url, free_port()

    url = property(lambda self: self.public_url)


def installed(proxy):
    return pytest.param(proxy, marks=pytest.mark.skipif(not shutil.which(proxy.__name__), reason="not installed"))


@pytest.mark.parametrize("proxy", [installed(nginx), installed(caddy)])
def test_a_table_is_played_over_https_and_no_log_holds_a_link(proxy, certificate, migrated_database, tmp_path):
    port = free_port()
    url = f"https://127.0.0.1:{port}"
    with (
        Behind(url, database_url=migrated_database) as server,
        running(proxy(tmp_path, port, f"127.0.0.1:{server.port}"), tmp_path) as process,
        psycopg.connect(migrated_database, autocommit=True) as database,
    ):

        def is_up():
            assert process.poll() is None, (tmp_path / "output.log").read_text()
            with suppress(OSError):
                return Visitor().open(f"{url}/health/").status == 200

        until(is_up)
        ann = Host(server)
        assert [cookie.secure for cookie in ann.cookies] == [True, True]
        assert "Strict-Transport-Security" not in ann.open(url).headers  # since this is not port 443
        assert Visitor().open(f"http://127.0.0.1:{server.port}/sign-in/").url == f"{url}/sign-in/"

        (ford,) = database.execute("SELECT id FROM encounters_encounter WHERE name LIKE 'Ambush%'").fetchone()
        table = f"{ann.campaign}encounters/{ford}/"
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in ann.cookies)
        with closing(HTTPSConnection("127.0.0.1", port, timeout=PATIENCE)) as watching:
            watching.request("GET", f"{table}stream/", headers={"Cookie": cookies, "Accept-Encoding": "gzip"})
            stream = watching.getresponse()
            assert ann.post(f"{url}{table}chat/", text="over the water").status == 204
            assert hears(stream, "over the water")

        upload = b'--x\r\nContent-Disposition: form-data; name="a"; filename="a"\r\n\r\n%s\r\n--x--' % bytes(15 * 2**20)
        assert ann.open(f"{url}/nowhere/", upload, {"Content-Type": "multipart/form-data; boundary=x"}).status == 404

        ann.submit(f"{url}/sign-in/", {"X-Forwarded-For": "192.0.2.1"}, username="Ann", password="wrong")
        assert database.execute("SELECT host(ip_address) FROM axes_accessattempt").fetchall() == [("127.0.0.1",)]

        server.stop()
        link = server.first_account_link
        assert Visitor().open(link, headers={"Referer": link}).status == 502

    logs = "".join(server.log) + "".join(path.read_text() for path in tmp_path.glob("*.log"))
    assert link.split("/")[-2] not in logs
