"""Each of the sweep's own checks finds a planted fault, and passes the same thing done well."""

import pytest

from .screens import FIND_MISFITS

NAMES = ["欧阳建国叔叔", "欧阳建国婶婶", "Grandmother Mei", "Grandmother Dara"]
UNCLES = "欧阳建国叔叔 and 欧阳建国婶婶"
GRANDMOTHERS = "Grandmother Mei and Grandmother Dara"
CUT = "overflow: hidden; white-space: nowrap; text-overflow: ellipsis"
BAR = '<p id="bar" style="position: fixed; inset: auto 0 0; height: 80px; margin: 0"></p>'
LOW = '<p style="height: 230px; margin: 0"></p>'
ROOM = '<p style="height: 400px"></p>'

PLANTED = {
    "a name cut by the server": (
        "<p>欧阳建… pays</p>",
        "<p>欧…叔叔 pays …婶婶. Someone paid for…</p>",
        f"names read alike in p: {UNCLES}",
    ),
    "a name cut to a letter": ("<p>欧…</p>", "<p>欧…叔</p>", f"names read alike in p: {UNCLES}"),
    "a name cut by a style": (
        f'<p style="width: 70px; {CUT}">Grandmother Mei</p>',
        '<p style="width: 70px">Grandmother Mei</p>',
        f"names read alike in p: {GRANDMOTHERS}",
    ),
    "a name cut by a list": (
        '<select style="width: 80px"><option>—<option>Grandmother Dara</select>',
        "<select><option>—<option>Grandmother Dara</select>",
        f"names read alike in select: {GRANDMOTHERS}",
    ),
    "a figure cut off": (
        f'<p style="width: 40px; {CUT}">+120,000</p>',
        '<p style="width: 40px; overflow: auto">+120,000</p>',
        "+120,000 is clipped in p",
    ),
    "a figure out of its card": (
        '<p style="width: 40px; background: gold"><b>+120,000</b></p>',
        '<p style="background: gold"><b>+120,000</b></p>',
        "+120,000 is clipped in b",
    ),
    "a figure on two lines": (
        '<p style="width: 40px; overflow-wrap: anywhere">+120,000</p>',
        '<p style="width: 40px">won +120,000</p>',
        "+120,000 is broken in p",
    ),
    "a figure too long for its box": (
        '<input type="text" style="width: 30px" value="120000">',
        '<input type="text" value="120000">',
        "120000 is clipped in input",
    ),
    "a control under a bar": (
        f"{LOW}<button>Save</button>{BAR}",
        f"{LOW}<button>Save</button>{ROOM}{BAR}",
        "button is covered by #bar",
    ),
    "a key that has to be scrolled to": (
        f'<dialog open>{LOW}<button class="key">Five</button>{ROOM}{BAR}</dialog>',
        f'<dialog open><button class="key">Five</button>{ROOM}{BAR}</dialog>',
        "button.key is covered by #bar",
    ),
}


@pytest.mark.parametrize("planted", PLANTED)
def test_the_sweep_finds(browser, planted):
    wrong, right, fault = PLANTED[planted]
    with browser.new_page(viewport={"width": 320, "height": 300}) as page:
        for markup, faults in ((wrong, [fault]), (right, [])):
            page.set_content(f"<!doctype html>{markup}")
            assert page.evaluate(FIND_MISFITS, NAMES) == faults
