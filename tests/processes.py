"""The real `bitledger` command in a process of its own, and a small browser to visit it with."""

import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from functools import cached_property
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from django.conf import settings
from django.db import connection

from tests.forms import MULTIPART, multipart

PROGRAM = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]
PATIENCE_SECONDS = 60


def _launch_options(home, variables):
    ours = ("BITLEDGER_", "DJANGO_", "PYTHONPATH")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    environment = {**inherited, "BITLEDGER_HOME": str(home), **variables}
    return {"env": environment, "cwd": tempfile.gettempdir(), "encoding": "utf-8"}


def run(home, *arguments, program=PROGRAM, **variables):
    """Runs a command to its end. Keywords are environment variables."""
    return subprocess.run(
        [*program, *map(str, arguments)],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PATIENCE_SECONDS,
        **_launch_options(home, variables),
    )


class Server:
    def __init__(self, process):
        self.process = process
        self.output = ""
        self.link = self.next_link()
        self.origin = self.link.partition("/pair/")[0]

    def next_link(self):
        for line in self.process.stdout:
            self.output += line
            if re.fullmatch(r"https?://\S+/pair/\w+\n", line):
                return line.strip()
        raise AssertionError(f"The server ended without a pairing link:\n{self.output}")

    def type(self, text):
        self.process.stdin.write(text)
        self.process.stdin.flush()

    def stop(self, how=signal.SIGINT):
        """Returns the exit status. `output` then holds all that the server wrote."""
        self.process.send_signal(how)
        self.output += self.process.stdout.read()
        return self.process.wait(PATIENCE_SECONDS)


@contextmanager
def started(home, *arguments, program=PROGRAM, **variables):
    with subprocess.Popen(
        [*program, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        **_launch_options(home, variables),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(home, *, command=("serve", "--no-browser"), port=0, **options):
    with started(home, *command, "--host", "127.0.0.1", "--port", port, **options) as process:
        yield Server(process)


def check_log(log):
    assert "Traceback" not in log, log
    assert "deadlock" not in log, log


def postgresql_variables():
    """The environment in which a process shares this test's PostgreSQL database."""
    ours = {name: quote(str(value), safe="") for name, value in connection.settings_dict.items()}
    return {
        "BITLEDGER_DATABASE_URL": "postgres://{USER}:{PASSWORD}@{HOST}:{PORT}/{NAME}".format(
            **ours
        ),
        "BITLEDGER_SECRET_KEY": settings.SECRET_KEY,
    }


@dataclass
class Reply:
    status: int
    headers: Message
    body: bytes

    @property
    def text(self):
        return self.body.decode()


class Visitor:
    """Keeps cookies and follows redirects. Its paths are within the circle at `root`."""

    def __init__(self, origin, root="/"):
        self.origin, self.root, self._cookies = origin, root, CookieJar()
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self._cookies))

    def cookie_header(self):
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in self._cookies)

    def get(self, path, headers=None):
        return self._send(path, None, headers or {})

    def post(self, path, fields=None, headers=None):
        body = urlencode(fields or {}, doseq=True).encode()
        return self._send(path, body, {"X-CSRFToken": self.token, **(headers or {})})

    def upload(self, path, fields):
        headers = {"X-CSRFToken": self.token, "Content-Type": MULTIPART}
        return self._send(path, multipart(fields), headers)

    @cached_property
    def token(self):
        return self.get("/csrf-token/").text

    def _send(self, path, body, headers):
        if path.startswith("/") and not path.startswith(self.root):
            path = self.root + path[1:]
        request = Request(urljoin(self.origin, path), body, headers)
        try:
            response = self._opener.open(request, timeout=PATIENCE_SECONDS)
        except HTTPError as error:
            response = error
        with response:
            return Reply(response.status, response.headers, response.read())
