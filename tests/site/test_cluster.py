import stat
from pathlib import Path

import psycopg
import pytest

from morval_site.hosting import CannotStart
from morval_site.hosting.cluster import Cluster, private_cluster
from morval_site.hosting.folder import data_folder, is_root, stored_secret_key


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def ask(url, question):
    with psycopg.connect(url) as database:
        return database.execute(question).fetchone()[0]


def test_the_cluster_is_off_the_network_and_wants_its_password(cluster_url):
    assert ask(cluster_url, "SHOW listen_addresses") == ""
    with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
        psycopg.connect(cluster_url, password="morval")


def test_a_long_and_awkward_path_works_and_the_last_user_stops_the_cluster(data_dir, monkeypatch):
    monkeypatch.setenv("MORVAL_DATA_DIR", str(data_dir / ("Zoë's games, $HOME " + "x" * 100)))
    folder = data_folder()

    with private_cluster(folder, durable=False) as url:
        with private_cluster(folder) as same_url:
            assert same_url == url
        sockets = Path(ask(url, "SHOW unix_socket_directories"))
        assert (mode(sockets), mode(folder / "postgres/password")) == (0o700, 0o600)

    assert not (folder / "postgres/data/postmaster.pid").exists()
    assert not sockets.exists()


def test_a_cluster_of_another_version_names_the_version_to_install(data_dir):
    (data_dir / "postgres/data").mkdir(parents=True)
    (data_dir / "postgres/data/PG_VERSION").write_text("99\n")

    with pytest.raises(CannotStart, match="Install PostgreSQL 99"):
        Cluster(data_dir, durable=True)


@pytest.mark.skipif(not is_root(), reason="only root runs PostgreSQL as another account")
def test_root_is_told_of_a_closed_parent_folder_which_stays_closed(data_dir, monkeypatch):
    (data_dir / "closed").mkdir(mode=0o700)
    monkeypatch.setenv("MORVAL_DATA_DIR", str(data_dir / "closed/data"))

    with pytest.raises(CannotStart, match="may not enter"), private_cluster(data_folder()):
        pass
    assert mode(data_dir / "closed") == 0o700


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MORVAL_DATA_DIR", str(tmp_path / "file/data"))

    with pytest.raises(CannotStart, match=r"file/data.*MORVAL_DATA_DIR"):
        data_folder()


def test_each_installation_keeps_a_secret_key_of_its_own(tmp_path, data_dir):
    assert stored_secret_key(tmp_path) == stored_secret_key(tmp_path) != stored_secret_key(data_dir)
    assert mode(tmp_path / "secret-key") == 0o600
