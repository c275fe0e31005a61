"""What stops a start gets one line that names the cause."""

import socket

import psycopg
import pytest

from morval_site.cli import main
from morval_site.hosting import CannotStart
from morval_site.hosting.database import connection_parameters
from tests.databases import url_of
from tests.servers import Server


def refusal(server):
    try:
        server.launch()
        assert server.wait() == 1
    finally:
        server.close()
    (line,) = server.log
    return line


def test_a_busy_port_is_reported_before_anything_is_made(data_dir):
    server = Server(data_dir=data_dir)
    with socket.create_server(("127.0.0.1", 0)) as busy:
        server.port = busy.getsockname()[1]

        assert f"Port {server.port} is in use" in refusal(server)
    assert not any(data_dir.iterdir())


@pytest.mark.parametrize("words", [["--port", "70000"], ["demo", "--port", "-1"], ["--url", "https://a.example/path"]])
def test_a_bad_flag_is_named(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(words)

    assert f"argument {words[-2]}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://ann:s3cret@localhost/games", "must name a PostgreSQL database"),
        ("postgresql://ann:s3cret%@localhost/games", "malformed"),
        ("postgresql://ann:x@s3cret@localhost/games", "%40"),
        ("postgresql://ann:s3cret/x@localhost/games", "%2F"),
        ("postgresql://ann:s3cret@localhost", "names no database"),
    ],
)
def test_a_bad_database_url_is_explained_without_its_password(url, cause):
    with pytest.raises(CannotStart, match=cause) as caught:
        connection_parameters(url)

    assert "s3cret" not in str(caught.value)


def test_a_missing_database_is_named(cluster_url):
    url = url_of(cluster_url, "typo")

    assert 'database "typo" does not exist' in refusal(Server(database_url=url))


def test_another_programs_database_is_left_alone(empty_database):
    with psycopg.connect(empty_database, autocommit=True) as database:
        database.execute("CREATE TABLE invoices ()")

        assert "another program's tables (invoices)" in refusal(Server(database_url=empty_database))
        assert database.execute("SELECT relname FROM pg_stat_user_tables").fetchall() == [("invoices",)]


def test_a_database_from_a_newer_morval_is_refused(empty_database):
    with psycopg.connect(empty_database) as database:
        database.execute("CREATE TABLE morval_account ()")
        database.execute("CREATE TABLE django_migrations (id int, app text, name text, applied timestamptz)")
        database.execute("INSERT INTO django_migrations VALUES (1, 'accounts', '9999_future', now())")

    assert "A newer Morval" in refusal(Server(database_url=empty_database))
