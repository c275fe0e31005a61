"""A private PostgreSQL cluster, running for as long as any Morval process uses it."""

import fcntl
import re
import shlex
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from morval_site.hosting import CannotStart
from morval_site.hosting.folder import is_root, locked, new_secret, temporary_folder
from morval_site.hosting.programs import Programs, programs_for, unprivileged_account
from morval_site.hosting.signals import uninterrupted

NAME = "morval"  # of both the role and the database
PORT = 5432  # only names the socket: nothing listens on the network
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
# A socket's path is limited to about 100 bytes, and a comma or quote would be read as list syntax.
FITS_A_SOCKET = re.compile(r"[\w ./-]{1,80}", re.ASCII)


class Cluster:
    def __init__(self, folder: Path, *, durable: bool) -> None:
        self.home = folder / "postgres"
        self.data = self.home / "data"
        self.durable = durable
        self.programs = Programs(programs_for(self.data), unprivileged_account(self.home) if is_root() else None)

    @property
    def url(self) -> str:
        password = (self.home / "password").read_text().strip()
        return f"postgresql://{NAME}:{password}@/{NAME}?host={quote(str(self._socket_folder()))}&port={PORT}"

    def start(self) -> None:
        """Create and start the cluster as needed. One that a killed Morval left running is used as it is."""
        self._check_reachable()
        if not self.home.exists():
            self._create()
        if self._is_running():
            return
        sockets = self.home
        if not FITS_A_SOCKET.fullmatch(str(sockets)):
            sockets = Path(tempfile.mkdtemp(prefix="morval-socket-", dir="/tmp"))
            self.programs.hand_over(sockets)
        options = ["-h", "", "-p", str(PORT), "-k", str(sockets), *([] if self.durable else ["-F"])]
        # pg_ctl pastes these paths into a shell command, so they are relative: a $ in a folder's name is harmless.
        started = self.programs.run(
            "pg_ctl",
            "start",
            "--wait",
            "--timeout=600",
            "-D",
            "data",
            "-l",
            "log",
            "-o",
            shlex.join(options),
            cwd=self.home,
        )
        if started.returncode:
            self._remove_socket_folder(sockets)
            raise CannotStart(f"PostgreSQL did not start. Its log, {self.home / 'log'}, says why.")

    def stop(self) -> None:
        if self._is_running():
            sockets = self._socket_folder()
            self.programs.check("pg_ctl", "stop", "--wait", "--mode=fast", "-D", self.data)
            self._remove_socket_folder(sockets)

    def _check_reachable(self) -> None:
        account = self.programs.account
        if account and self.programs.run("/bin/sh", "-c", 'cd "$0"', self.home.parent).returncode:
            raise CannotStart(
                f"PostgreSQL refuses root, so it runs as {account.pw_name}, who may not enter {self.home.parent}. "
                "Set MORVAL_DATA_DIR to a new folder outside root's private ones, or start Morval as an ordinary user."
            )

    def _create(self) -> None:
        # Built aside and renamed, so that a crash never leaves half a cluster to be taken for a whole one.
        draft = self.home.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        password = draft / "password"
        password.touch(mode=0o600)
        password.write_text(new_secret())
        self.programs.hand_over(password)
        self.programs.hand_over(draft)
        data = draft / "data"
        self.programs.check(
            "initdb",
            f"--pgdata={data}",
            f"--username={NAME}",
            f"--pwfile={password}",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            f"--locale={LOCALE}",
            *([] if self.durable else ["--no-sync"]),
        )
        self.programs.check(
            "postgres", "--single", "-D", data, "-c", "exit_on_error=on", "postgres", stdin=f"CREATE DATABASE {NAME}\n"
        )
        draft.rename(self.home)

    def _is_running(self) -> bool:
        # `pg_ctl status` trusts the recorded process id, which after a power cut may be another program's.
        with socket.socket(socket.AF_UNIX) as probe, suppress(FileNotFoundError, IndexError):
            # A copy of a running cluster carries the original's record, so the folder must match as well.
            return self._record()[1] == str(self.data) and not probe.connect_ex(
                str(self._socket_folder() / f".s.PGSQL.{PORT}")
            )
        return False

    def _socket_folder(self) -> Path:
        return Path(self._record()[4])

    def _record(self) -> list[str]:
        """What the server wrote when it started: process id, data folder, time, port, socket folder."""
        return (self.data / "postmaster.pid").read_text().splitlines()

    def _remove_socket_folder(self, sockets: Path) -> None:
        if sockets != self.home:
            with suppress(OSError):
                sockets.rmdir()


@contextmanager
def private_cluster(folder: Path, *, durable: bool = True) -> Iterator[str]:
    """The URL of the cluster in this data folder. The last process to leave stops it."""
    cluster = Cluster(folder, durable=durable)
    changing, in_use = folder / "start.lock", folder / "use.lock"
    try:
        with locked(in_use, fcntl.LOCK_SH):
            with locked(changing):
                cluster.start()
            yield cluster.url
    finally:
        with (
            uninterrupted(),
            locked(changing),
            suppress(BlockingIOError),  # another process still uses it
            locked(in_use, fcntl.LOCK_EX | fcntl.LOCK_NB),
        ):
            cluster.stop()


@contextmanager
def temporary_cluster() -> Iterator[str]:
    """The URL of an empty database that is deleted afterwards."""
    with temporary_folder() as folder, private_cluster(folder, durable=False) as url:
        yield url
