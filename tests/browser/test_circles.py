"""A public server as the container and Caddy run it, used from a phone."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from tests import processes

from .player import (
    declare,
    end_and_settle,
    expect_saved,
    expect_totals,
    pay_every_line,
    seat_players,
    tap,
)

ROOT = Path(__file__).parents[2]
PHONE = {"width": 390, "height": 844}
NO_CADDY = "Caddy is not installed. On Debian: apt install caddy"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def containers_command(instruction, port):
    """From the Dockerfile, on loopback and a free port."""
    line = re.search(rf"^{instruction} .*?(\[.*\])$", (ROOT / "Dockerfile").read_text(), re.M)[1]
    return json.loads(line.replace("0.0.0.0", "127.0.0.1").replace("8000", str(port)))


class PublicServer:
    def __init__(self, home):
        self.home, self.port, self.domain = home, free_port(), f"localhost:{free_port()}"
        self.origin = f"https://{self.domain}"
        self.running = ExitStack()

    def start(self):
        program, *arguments = containers_command("CMD", self.port)
        assert program == "bitledger"
        settings = {"BITLEDGER_URL": self.origin, "BITLEDGER_NEW_CIRCLES": "open"}
        process = self.running.enter_context(processes.started(self.home, *arguments, **settings))
        self.server = processes.Server(process)

    def stop(self):
        self.server.stop()
        self.running.close()
        processes.check_log(self.server.output)

    def is_healthy(self):
        _python, *arguments = containers_command("HEALTHCHECK", self.port)
        return subprocess.run([sys.executable, *arguments], capture_output=True).returncode == 0


@pytest.fixture
def public(ready_home, tmp_path):
    if not shutil.which("caddy"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CADDY)
    public = PublicServer(ready_home)
    options = ["admin off", "local_certs", "skip_install_trust", "default_bind 127.0.0.1"]
    variables = {
        "DOMAIN": public.domain,
        "UPSTREAM": f"127.0.0.1:{public.port}",
        "MORE_CADDY_OPTIONS": "\n".join([*options, "auto_https disable_redirects"]),
        **dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path)),
    }
    public.caddy_log = tmp_path / "caddy.log"
    command = ["caddy", "run", "--config", ROOT / "deploy" / "Caddyfile"]
    with (
        public.caddy_log.open("w") as log,
        subprocess.Popen(command, env=os.environ | variables, stderr=log) as caddy,
        public.running,
    ):
        try:
            public.start()
            wait_for_certificate(public)
            yield public
        finally:
            caddy.kill()


def wait_for_certificate(public):
    for _ in range(10 * processes.PATIENCE_SECONDS):
        with suppress(OSError):
            context = ssl._create_unverified_context()
            return urlopen(f"{public.origin}/healthz", context=context).close()
        time.sleep(0.1)
    raise AssertionError(public.caddy_log.read_text())


@pytest.fixture
def new_phone(chromium, public):
    launcher, options = chromium
    # A service worker needs the whole browser to accept Caddy's own certificate.
    flags = [*options["args"], "--ignore-certificate-errors"]
    errors = []
    with launcher.launch(**options | {"args": flags}) as browser:

        def new_phone():
            context = browser.new_context(
                base_url=public.origin, viewport=PHONE, ignore_https_errors=True
            )
            context.set_default_timeout(15_000)
            context.on("weberror", lambda event: errors.append(event.error))
            return context.new_page()

        yield new_phone
    assert not errors


def start_circle(page, name, players):
    """From the first page to an open table. Gives the circle's path."""
    page.goto("/")
    page.locator("#id_name").fill(name)
    tap(page.locator("#start"))
    expect(page.locator("#started")).to_be_visible()
    seat_players(page, players)
    page.locator("#id_currency").select_option("KHR")
    page.locator("#id_stake").fill("500")
    tap(page.locator("#start"))
    expect(page.locator(".seat").first).to_be_visible()
    expect(page.locator("#started")).to_be_hidden()
    expect_saved(page)
    return re.search(r"/c/\w+/", page.url)[0]


def switch_to(page, name):
    tap(page.locator("#switch-circle"))
    tap(page.locator("#dialog .circle-row", has_text=name))
    expect(page.locator("h1")).to_have_text(name)


def resume(page):
    tap(page.locator("a[id^=session-]"))


def test_a_night_through_caddy_and_back_in_with_the_spare_key(public, new_phone):
    assert public.is_healthy()
    page = new_phone()
    root = start_circle(page, "Friday friends", ["Dara", "Mei", "Sophea"])
    declare(page, "Mei", 3)
    expect_totals(page, Mei="+6", Dara="−3", Sophea="−3")
    end_and_settle(page)
    expect(page.locator(".line")).to_contain_text(["1,500", "1,500"])
    pay_every_line(page)

    tap(page.locator("#to-play"))
    tap(page.locator("#remind-spare-key"))
    key = page.locator("#spare-key-link").input_value()
    tap(page.locator("#kept"))
    expect(page.locator("#remind-home-screen")).to_be_visible()
    expect(page.locator("#remind-spare-key")).to_have_count(0)

    replacement = new_phone()
    replacement.goto(key)
    tap(replacement.locator("#pair"))
    expect(replacement.locator("h1")).to_have_text("Friday friends")
    expect(replacement.locator("#ledger")).to_contain_text("Mei")
    replacement.goto(f"{root}group/delete/")
    with replacement.expect_download():
        tap(replacement.locator("#download-backup"))
    replacement.locator("#id_name").fill("Friday friends")
    tap(replacement.locator("#delete"))
    for phone in (replacement, page):
        expect(phone.locator("h1")).to_have_text("There is no group here")
        expect(phone.locator(".circle-row")).to_have_count(0)

    public.stop()
    assert not public.is_healthy()
    assert replacement.goto(key).status == 502
    log = public.caddy_log.read_text()
    assert ("502" in log, key.rpartition("/")[2] in log) == (True, False)


def test_one_phone_plays_in_two_circles_with_no_server(public, new_phone):
    page = new_phone()
    roots = []
    for name, players in (("Family", ["Dara", "Mei"]), ("Office", ["Kosal", "Mei", "Bopha"])):
        roots.append(start_circle(page, name, players))
        page.wait_for_function(
            f"() => navigator.serviceWorker.controller?.scriptURL.includes('{roots[-1]}')"
        )
    public.stop()
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")

    declare(page, "Mei", 2)
    tap(page.locator("#back"))
    switch_to(page, "Family")
    expect(page.locator("[data-hand-over]")).to_have_count(0)
    resume(page)
    declare(page, "Dara", 5)
    expect_totals(page, Dara="+5", Mei="−5")
    tap(page.locator("#back"))

    public.start()
    expect_saved(page)
    tap(page.locator("circle-list .item", has_text="Office"))
    expect(page.locator("h1")).to_have_text("Office")
    resume(page)
    expect_saved(page)
    expect_totals(page, Mei="+4", Kosal="−2", Bopha="−2")
    stored = [page.request.get(f"{root}data/declarations.csv").text() for root in roots]
    assert [len(text.splitlines()) for text in stored] == [2, 2]
    assert ["Dara" in text for text in stored] == [True, False]


def test_three_phones_settle_a_night_among_themselves(public, new_phone):
    organiser = new_phone()
    start_circle(organiser, "Friday friends", ["Dara", "Mei", "Sophea"])
    declare(organiser, "Mei", 3)
    end_and_settle(organiser)
    tap(organiser.locator("#to-more"))
    tap(organiser.locator("#invite"))
    link = organiser.locator("#link").input_value()
    tap(organiser.locator("#dialog [data-close]"))
    tap(organiser.locator("#to-play"))
    dara, mei, sophea = phones = [new_phone() for _ in range(3)]
    for phone, name in zip(phones, ["Dara", "Mei", "Sophea"], strict=True):
        phone.goto(link)
        tap(phone.get_by_role("button", name=name))
        request = organiser.locator("form", has_text=phone.locator("#number").inner_text())
        tap(request.locator("[name=yes]"))
        expect(phone.locator("h1")).to_have_text(name)
    organiser.close()

    expect(mei.locator("#owed-KHR")).to_contain_text("3,000")
    mei.evaluate("() => { navigator.share = async (post) => { window.sent = post.text } }")
    tap(mei.locator(".line", has_text="Dara").locator(".remind"))
    assert re.fullmatch(f"Hello Dara! .*1,500.* {link}.*", mei.evaluate("sent"))

    # The claim arrives, and its reply is lost.
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    dara.route("**/claim/", lose_the_reply, times=1)
    tap(dara.get_by_role("button", name="I have paid"))
    expect(dara.locator(".to-pay")).to_contain_text("Not confirmed yet")
    expect(mei.locator("#claims form")).to_have_count(1)
    tap(mei.locator("#claims [name=confirm]"))
    expect(dara.locator(".to-pay")).to_contain_text("Paid")

    tap(sophea.locator("[id^=open-]"))
    tap(sophea.locator("#claim-part"))
    sophea.locator("#id_amount").fill("1000")
    tap(sophea.locator("#dialog .primary"))
    expect(mei.locator("#claims")).to_contain_text("Sophea says: paid Mei 1,000")
    tap(mei.locator("#claims [name=confirm]"))
    expect(sophea.locator("#owed-KHR")).to_contain_text("500")
    tap(mei.locator(".line:not(.paid) .pay"))
    for phone in phones:
        tap(phone.locator("#to-money"))
        expect(phone.locator("header")).to_contain_text("Everyone is square.")
