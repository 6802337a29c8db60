from playwright.sync_api import expect

from scoring.money.selectors.balances import positions

from .player import declare, end_and_settle, expect_totals, pay_every_line, set_up, tap

DARA, SOPHEA, MEI, VUTHY = NAMES = ("ដារ៉ា", "សុភា", "ស្រីពេជ្រ", "វុទ្ធី")
COUNT_LINES = """(element) => {
  const range = document.createRange();
  range.selectNodeContents(element);
  return new Set([...range.getClientRects()].map((box) => box.top)).size;
}"""


def fonts_drawing(page, selector):
    """The fonts that Chromium really used, and whether each came from the page."""
    page.evaluate("document.fonts.ready")
    tools = page.context.new_cdp_session(page)
    tools.send("DOM.enable")
    tools.send("CSS.enable")
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    fonts = tools.send("CSS.getPlatformFontsForNode", node)["fonts"]
    return {(font["familyName"], font["isCustomFont"]) for font in fonts}


def test_a_night_is_scored_and_settled_in_khmer(open_page):
    page = open_page(language="km-KH")
    page.goto("/")
    set_up(page, NAMES, stake="៥០០")
    expect(page.locator(".felt h2")).to_have_text("ចុចអ្នកឈ្នះ")
    for selector in (".felt h2", ".seat .name", "#seats"):
        assert fonts_drawing(page, selector) == {("Noto Sans Khmer", True)}

    declare(page, SOPHEA, 3)
    expect(page.locator(".last")).to_have_text(f"{SOPHEA} · ក្រហម 3, ពី 3 នាក់ = +9")
    declare(page, MEI, 4)
    declare(page, DARA, 5)
    expect_totals(page, **{DARA: "−2", SOPHEA: "+9", MEI: "+5", VUTHY: "−12"})

    end_and_settle(page)
    line = page.locator(".line", has_text=f"{VUTHY} បង់ឱ្យ {SOPHEA}")
    expect(line.locator(".figure")).to_have_text("4,500 ៛")
    tap(line.locator(".item"))
    tap(page.get_by_role("button", name="បង់ខ្លះ"))
    page.locator("#id_amount").fill("១.០០០")
    expect(page.locator("#dialog .echo").first).to_have_text("= 1,000 ៛")
    tap(page.get_by_role("button", name="រក្សាទុក"))
    expect(line.locator(".figure")).to_have_text("3,500 ៛")
    pay_every_line(page)
    expect(page.locator(".plan h2")).to_have_text("គ្មានអ្នកណាជំពាក់គ្នាទេ។")
    assert positions() == {}


def test_khmer_without_spaces_wraps_between_its_words(open_page):
    page = open_page(size=(390, 844), language="km")
    page.goto("/rules/")
    sentence = page.locator(".lead")
    # Without the rule that breaks anywhere, only Chromium's Khmer dictionary can wrap it.
    sentence.evaluate("""(element) => {
      element.textContent = element.textContent.replaceAll(/[ ។]/g, "");
      element.style.overflowWrap = "normal";
    }""")
    assert sentence.evaluate(COUNT_LINES) > 1
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_an_unpaired_phone_switches_language_and_keeps_it(open_page):
    page = open_page(size=(390, 844), language="zh-CN", paired=False)
    page.goto("/")
    expect(page.locator("#pair")).to_have_text("配对")
    tap(page.get_by_role("button", name="ខ្មែរ"))
    expect(page.locator("#pair")).to_have_text("ភ្ជាប់")
    page.goto("/rules/")
    expect(page.locator("h1")).to_have_text("ច្បាប់លេង")
    tap(page.locator("#menu-button"))
    tap(page.get_by_role("button", name="English"))
    expect(page.locator("h1")).to_have_text("The rules")
