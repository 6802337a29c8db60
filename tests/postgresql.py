"""A throwaway PostgreSQL on loopback. It needs the standard library alone."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

NOT_INSTALLED = "PostgreSQL is not installed. On Debian: apt install postgresql"


def find_programs():
    """The folder of the newest server, or None."""
    debians = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(debians, key=lambda path: float(path.parts[-3]), default=shutil.which("initdb"))
    return newest and Path(newest).resolve().parent


class Cluster:
    def __init__(self, folder):
        self.folder, self.data = folder, folder / "data"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"postgres://bitledger@127.0.0.1:{self.port}/bitledger"
        self._owner = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self._owner = {"user": "postgres", "group": "postgres", "extra_groups": []}
            shutil.chown(folder, "postgres")

    def create(self):
        locale = ["--encoding", "UTF8", "--locale", "C.UTF-8"]
        self._run("initdb", "-U", "bitledger", "--auth", "trust", "--no-sync", *locale)
        self.start()
        self._run("createdb", "-h", "127.0.0.1", "-p", self.port, "-U", "bitledger", "bitledger")

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync=off"
        self._run("pg_ctl", "start", "-l", "log", "-o", options)

    def stop(self, mode="fast"):
        if (self.data / "postmaster.pid").exists():
            self._run("pg_ctl", "stop", "-m", mode)

    def _run(self, program, *arguments):
        subprocess.run(
            [find_programs() / program, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, "PGDATA": str(self.data)},
            stdout=subprocess.DEVNULL,
            check=True,
            **self._owner,
        )


@contextmanager
def throwaway_cluster(within="/tmp"):
    """Not in the user's own temporary folder, whose path can be too long for a socket."""
    with tempfile.TemporaryDirectory(prefix="bitledger-postgresql-", dir=within) as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.create()
            yield cluster
        finally:
            cluster.stop("immediate")
