"""One night in WebKit, the engine of every browser on an iPad. It runs where WEBKIT is set."""

import os
import shutil
import socket
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException, TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from .away import Laptop
from .player import BOUNCE_MS

pytestmark = pytest.mark.skipif(not os.environ.get("WEBKIT"), reason="see docs/device.md")


class Tablet:
    def __init__(self, driver):
        self.driver = driver
        self.wait = WebDriverWait(driver, 20, 0.1, [StaleElementReferenceException])

    def find(self, selector):
        return self.wait.until(lambda driver: driver.find_element(By.CSS_SELECTOR, selector))

    def tap(self, *selectors):
        for selector in selectors:
            self.find(selector).click()
            time.sleep(BOUNCE_MS / 1000)

    def expect(self, selector, *texts):
        def shown(driver):
            found = driver.find_elements(By.CSS_SELECTOR, selector)
            return tuple(one.get_property("textContent").strip() for one in found)

        with suppress(TimeoutException):
            self.wait.until(lambda driver: shown(driver) == texts)
        assert shown(self.driver) == texts

    def look(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.driver.save_screenshot(f"{folder}/{name}.webkit.png")


@contextmanager
def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    with webdriver.WebKitGTK(options=options, service=service) as driver:
        driver.set_window_size(1024, 800)
        yield Tablet(driver)


def plain_http_host():
    """The machine's own name where that is loopback, since browsers treat 127.0.0.1 as https."""
    name = socket.gethostname()
    return name if socket.gethostbyname(name) == "127.0.0.1" else "127.0.0.1"


def test_a_night_is_opened_played_and_settled_with_the_server_stopped(tmp_path):
    with closing(Laptop(tmp_path, plain_http_host())) as laptop, webkit() as tablet:
        laptop.start()
        tablet.driver.get(laptop.server.link)
        tablet.find("#new-table")
        # Under automation WebKit caches only in memory, and not what came by a redirect.
        for path in ("/rules/", "/", "/rules/"):
            tablet.driver.get(laptop.origin + path)
            tablet.find("#to-play")
        laptop.stop()

        tablet.driver.get(f"{laptop.origin}/")
        tablet.tap("#new-table")
        for name in ("Dara", "Sophea", "Mei", "Vuthy"):
            tablet.find("#id_new_name").send_keys(name, Keys.ENTER)
        tablet.driver.execute_script("document.getElementById('id_currency').value = 'KHR'")
        tablet.find("#id_stake").send_keys("500")
        tablet.look("set-up")
        tablet.tap("#start", "#seat-2")
        tablet.look("pad")
        tablet.tap(".key[value='3']", "#seat-3", ".key[value='4']", "#seat-1", ".key[value='5']")
        tablet.expect(".total", "−2", "+9", "+5", "−12")
        tablet.expect("#status", "Kept on this device · 4 taps to send")
        tablet.look("table")
        tablet.tap("#end", "#pay-0")
        tablet.expect(".transfer.paid small", "Vuthy paid Sophea")
        tablet.look("settle")
        tablet.tap("#share")
        tablet.find("chat-picture img")
        tablet.look("picture")
        drawn = "return document.querySelector('chat-picture img').naturalWidth"
        assert tablet.driver.execute_script(drawn) > 600
        tablet.tap("#dialog [data-close]")

        laptop.start()
        tablet.expect("#status", "✓ Saved")
        assert laptop.wins() == [("Sophea", 3), ("Mei", 4), ("Dara", 5)]
        assert laptop.query("SELECT amount FROM scoring_movement") == [(4500,)]

        tablet.tap("#back", "#to-money")
        tablet.expect(".places [aria-current]", "Money")
        tablet.expect(".line:not(.paid) .who", "Vuthy pays Mei", "Dara pays Mei")
        tablet.look("money")
        tablet.tap(".line:not(.paid) .item")
        tablet.find("#dialog[open] h2")
        tablet.look("transfer")
