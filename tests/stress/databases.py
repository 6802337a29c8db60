"""Each database, and the real ways to break it. A fault yields the sentence that it should give."""

import os
import resource
import secrets
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg

from bitledger.database import failures
from tests.postgresql import throwaway_cluster


class Unavailable(Exception):
    """This machine cannot stage the fault."""


@contextmanager
def disk(*, small=False):
    """A folder. A small one is a file system of its own, where this user may mount one."""
    with tempfile.TemporaryDirectory(prefix="bitledger-stress-", dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o755)
        if small:
            mount = ["mount", "-t", "tmpfs", "-o", "size=100m", "tmpfs", folder]
            subprocess.run(mount, stderr=subprocess.DEVNULL)
        try:
            yield folder
        finally:
            if folder.is_mount():
                subprocess.run(["umount", folder], check=True)


class Database:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        self.variables = {"TMPDIR": str(folder)}

    @contextmanager
    def full_disk(self, site):
        if not self.folder.is_mount():
            raise Unavailable("it needs the right to mount a tmpfs")
        filler = self.folder / "filler"
        with filler.open("wb") as file:
            os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(self.folder).free)
        yield failures.FULL
        filler.unlink()


class SQLite(Database):
    FAULTS = ("full_disk", "file_size_limit", "read_only", "locked", "damaged", "gone")

    @classmethod
    @contextmanager
    def within(cls, folder):
        yield cls(folder)

    @property
    def file(self):
        return self.home / "ledger.sqlite3"

    @contextmanager
    def file_size_limit(self, site):
        process = (site.server.process.pid, resource.RLIMIT_FSIZE)
        usual = resource.prlimit(*process)
        resource.prlimit(*process, (self.file.stat().st_size, usual[1]))
        yield failures.DISK_FAULT
        resource.prlimit(*process, usual)

    @contextmanager
    def read_only(self, site):
        self.home.chmod(0o500)
        yield failures.READ_ONLY
        self.home.chmod(0o700)

    @contextmanager
    def locked(self, site):
        with closing(sqlite3.connect(self.file)) as other:
            other.execute("BEGIN EXCLUSIVE")
            yield failures.LOCKED

    @contextmanager
    def damaged(self, site):
        with _overwritten(self.file):
            yield failures.DAMAGED

    @contextmanager
    def gone(self, site):
        aside = self.file.rename(self.folder / "aside")
        yield failures.UNREACHABLE
        assert not self.file.exists(), "an empty ledger took the place of the missing one"
        aside.rename(self.file)


class PostgreSQL(Database):
    FAULTS = ("full_disk", "read_only", "locked", "damaged", "gone")

    @classmethod
    @contextmanager
    def within(cls, folder):
        database = cls(folder)
        with throwaway_cluster(folder) as database.cluster:
            database.variables |= {
                "BITLEDGER_DATABASE_URL": database.cluster.url,
                "BITLEDGER_SECRET_KEY": secrets.token_urlsafe(48),
            }
            yield database

    @contextmanager
    def read_only(self, site):
        self._set_read_only("on")
        yield failures.READ_ONLY
        self._set_read_only("off")

    @contextmanager
    def locked(self, site):
        with psycopg.connect(self.cluster.url) as other:
            other.execute("LOCK TABLE scoring_session")
            yield failures.LOCKED

    @contextmanager
    def damaged(self, site):
        file = self.cluster.data / self._ask("SELECT pg_relation_filepath('scoring_session')")
        self.cluster.stop()
        with _overwritten(file):
            self.cluster.start()
            yield failures.DAMAGED
            self.cluster.stop()
        self.cluster.start()

    @contextmanager
    def gone(self, site):
        self.cluster.stop("immediate")
        yield failures.UNREACHABLE
        self.cluster.start()

    def _set_read_only(self, value):
        self._ask(f"ALTER SYSTEM SET default_transaction_read_only = {value}")
        self._ask("SELECT pg_reload_conf()")
        for _ in range(100):
            if self._ask("SHOW default_transaction_read_only") == value:
                break
            time.sleep(0.05)

    def _ask(self, statement):
        with psycopg.connect(self.cluster.url, autocommit=True) as other:
            answer = other.execute(statement)
            return answer.description and answer.fetchone()[0]


@contextmanager
def _overwritten(file):
    """Afterwards a sound copy is moved over it, as a daily copy would be."""
    status = file.stat()
    sound = Path(shutil.copy(file, f"{file}.sound"))
    os.chown(sound, status.st_uid, status.st_gid)
    file.write_bytes(b"junk" * (status.st_size // 4))
    yield
    sound.replace(file)
