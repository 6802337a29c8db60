"""Below the oldest supported browser, a page says so."""

from playwright.sync_api import expect


def without_has(route):
    """An old browser takes `:has` as this one takes any unknown selector."""
    response = route.fetch(url=route.request.url.replace("table.test", "127.0.0.1"))
    route.fulfill(body=response.text().replace(":has(", ":unknown("), content_type="text/css")


def test_only_an_old_browser_is_told_that_it_is_too_old_and_with_no_script(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("/")
    expect(page.locator("#too-old")).to_be_hidden()

    page = open_page(java_script_enabled=False)
    page.route("**/built/*.css", without_has)
    page.goto("/")
    expect(page.locator("#too-old")).to_be_in_viewport(ratio=1)
    expect(page.locator("#too-old")).to_contain_text("This browser is too old.")
