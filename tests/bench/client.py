"""What a browser sends, over one kept-alive connection, with little work of its own."""

import gzip
import json
import re
import secrets
import time
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

from tests.device import Queue

FORM = "application/x-www-form-urlencoded"
SYNC = "/sync/1/"
BASELINE = "/baseline/"
#: Well within the time after which the server closes an idle connection.
IDLE_SECONDS = 5


class WrongReply(Exception):
    pass


@dataclass(frozen=True)
class Reply:
    #: From sending the first byte to receiving the last.
    seconds: float
    text: str

    def find(self, pattern):
        return re.findall(pattern, self.text)

    @property
    def stamp(self):
        return self.find(r'data-(?:stamp|etag)="([^"]*)"')[0]


class Browser:
    def __init__(self, origin, cookies=()):
        self.origin = origin
        self.cookies = dict(cookies)
        self.csrf_token, self.root = "", "/"
        self._connection = HTTPConnection(urlsplit(origin).netloc, timeout=300)
        self._last_used = 0

    @classmethod
    def paired_with(cls, server):
        browser = cls(server.origin)
        browser.send("GET", urlsplit(server.link).path, None, {}, status=302)
        browser.csrf_token = browser.get("/csrf-token/").text
        return browser

    @classmethod
    def starting_a_circle(cls, origin):
        """On an open server. Gives the browser, and the seconds that the tap on Start took."""
        browser = cls(origin)
        [browser.csrf_token, *_] = browser.get("/").find(r'csrfmiddlewaretoken" value="(\w+)')
        seconds = browser.send("POST", "/start/", {"name": "Bench"}, {}, status=302).seconds
        [slug] = [name.rpartition("-")[2] for name in browser.cookies if "-device-" in name]
        browser.root = f"/c/{slug}/"
        return browser, seconds

    def another(self):
        """The same device, on a connection of its own."""
        browser = Browser(self.origin, self.cookies)
        browser.csrf_token, browser.root = self.csrf_token, self.root
        return browser

    def get(self, path):
        return self.send("GET", path, None, {})

    def poll(self, path, stamp, **expected):
        return self.send("GET", path, None, {"Bitledger-Seen": stamp}, **expected)

    def write(self, path, **fields):
        fields["key"] = secrets.token_hex(16)
        return self.send("POST", path, fields, {"HX-Request": "true"}, outcome="saved")

    def baseline(self):
        return self.send("POST", BASELINE, {"text": "one row"}, {})

    def send(self, method, path, fields, headers, *, status=200, outcome=None):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Accept-Encoding": "gzip", "Cookie": cookie, **headers}
        body = None
        if isinstance(fields, bytes):
            body, headers["X-CSRFToken"] = fields, self.csrf_token
        elif fields is not None:
            is_json = headers.setdefault("Content-Type", FORM) != FORM
            body = (json.dumps(fields) if is_json else urlencode(fields, doseq=True)).encode()
            headers["X-CSRFToken"] = self.csrf_token
        if time.perf_counter() - self._last_used > IDLE_SECONDS:
            self._connection.close()
            self._connection.connect()
        start = self._last_used = time.perf_counter()
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            content = response.read()
        except OSError:
            self._connection.close()  # The next request opens it again.
            raise
        seconds = time.perf_counter() - start

        if response.getheader("Content-Encoding") == "gzip":
            content = gzip.decompress(content)
        if (response.status, response.getheader("Bitledger-Outcome")) != (status, outcome):
            raise WrongReply(f"{method} {path}: {response.status} {content.decode()[:200]}")
        for header in response.headers.get_all("Set-Cookie", ()):
            name, _, value = header.partition(";")[0].partition("=")
            self.cookies[name] = value
        return Reply(seconds, content.decode())


class Table:
    """A scorekeeper, who knows only the last snapshot. Each tap returns its seconds."""

    def __init__(self, browser, path):
        self.browser, self.path = browser, path.removesuffix("table/")
        page = browser.get(path)
        [uid], [self.ledger] = page.find(r'opens="table/(.*?)"'), page.find(r'storage="(.*?)"')
        self.sync = browser.root + SYNC[1:]
        self.news = f"{self.sync}?night={uid}"
        self.fetch()

    def fetch(self):
        return self._see(self.browser.poll(self.news, "", outcome="saved"))

    def poll(self):
        return self.browser.poll(self.news, self.night["etag"], outcome="saved")

    @property
    def number(self):
        return self.night["first"] + len(self.night["rounds"]) - 1

    def win(self, chance):
        current = self.night["rounds"][-1]
        out = [win["player"] for win in current["wins"]]
        player = chance.choice([seat for seat in current["seats"] if seat not in out])
        self.queue.win(self.number, player, chance.randint(0, 8))
        return self.send()

    def switch_self_drawn(self):
        win = self.night["undo"][-1]["entry"]
        self.queue.add("self_drawn", round=win["round"], player=win["player"], on=True)
        return self.send()

    def undo(self):
        self.queue.add("undo", target=self.night["undo"][-1]["key"])
        return self.send()

    def send(self):
        body = {"ledger": self.ledger, "seen": self.night["etag"], "commands": self.queue.commands}
        headers = {"Content-Type": "application/json"}
        reply = self.browser.send("POST", self.sync, body, headers, outcome="saved")
        if len(json.loads(reply.text)["landed"]) != len(self.queue.commands):
            raise WrongReply(f"Not all landed: {reply.text[:300]}")
        return self._see(reply)

    def correct_first_round(self, chance):
        """Another winner, which changes the totals that every later round starts from."""
        form, ids = f"{self.path}rounds/1/", dict(self.night["ids"])
        seats = [ids[name] for name in self.night["rounds"][-1]["seats"]]
        fields = {f"seat-{place}": seat for place, seat in enumerate(seats)}
        for row, winner in enumerate(chance.sample(seats, 3)):
            fields |= {f"winner-{row}": winner, f"hand-{row}": chance.randint(1, 7)}
        version = self.browser.get(form).find(r'name="version" value="(\d+)"')[0]
        seconds = self.browser.write(form, version=version, dealer=seats[0], **fields).seconds
        self.fetch()
        return seconds

    def _add_own_win(self, etag):
        """As a device does when the reply brings no snapshot."""
        [win], rounds = self.queue.commands, self.night["rounds"]
        rounds[-1]["wins"].append(win)
        if len(rounds[-1]["wins"]) == len(rounds[-1]["seats"]) - 1:
            rounds.append(rounds[-1] | {"wins": []})
        self.night["undo"].append({"key": win["key"], "entry": win})
        self.night |= {"head": win["key"], "etag": etag}

    def _see(self, reply):
        if etag := (news := json.loads(reply.text))["foreseen"]:
            self._add_own_win(etag)
        else:
            [self.night] = news["nights"]
        self.queue = Queue(self.night)
        return reply.seconds
