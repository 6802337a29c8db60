"""The table in Chromium, with an empty cache."""

import shutil

from playwright.sync_api import sync_playwright

from .report import Figure

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def cold_table(site):
    """In Khmer, which needs the most of the font."""
    with sync_playwright() as playwright:
        installed = next(filter(None, map(shutil.which, BROWSERS)), None)  # Else Playwright's own.
        flags = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
        chromium = playwright.chromium.launch(executable_path=installed, args=flags)
        context = chromium.new_context(locale="km", viewport={"width": 1024, "height": 768})
        origin, cookies = site.browser.origin, site.browser.cookies.items()
        context.add_cookies(
            [{"name": name, "value": value, "url": origin} for name, value in cookies]
        )
        page, requests = context.new_page(), []
        # Polls go on whatever is tapped.
        page.on("request", lambda one: "bitledger-seen" in one.headers or requests.append(one))
        page.goto(origin + site.paths["table"])
        page.evaluate("document.fonts.ready")
        page.wait_for_timeout(500)
        sizes = [request.sizes() for request in requests]
        wire = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
        fonts = sum(request.resource_type == "font" for request in requests)

        requests.clear()
        page.locator("button.seat").first.click()
        page.locator("#dialog .key").first.wait_for()
        page.wait_for_timeout(500)
    yield Figure("Requests to open the declare pad", len(requests), "", 0)
    seen = f"{len(sizes)} requests, fonts: {fonts}"
    yield Figure("Cold table page, font included", wire / 1000, " KB", 120, 80, seen)
