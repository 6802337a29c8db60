"""Every screen and dialog, as the server sends it in each language."""

import re
from html.parser import HTMLParser

import pytest
from django.conf import settings
from django.urls import reverse
from django.utils import translation

from scoring.games.registry import GAMES
from scoring.learn.examples import PLAYERS
from scoring.models import Entry, Player, Session
from scoring.parsing.currencies import known_currencies
from tests import factories
from tests.browser import screens

pytestmark = pytest.mark.slow

LANGUAGES = [code for code, _name in settings.LANGUAGES if code != "en"]
#: Names of products, formats, keys and the test's device, and the US of Chinese's "US$".
UNTRANSLATED = "Bitledger English QR CSV zip Excel Wi Fi WeChat Alipay Enter UTC US Tablet Browser"
UNTRANSLATED += " iPadOS iOS Chrome Firefox JavaScript iPhone iPad Safari Android Telegram"
SPOKEN = {"alt", "aria-label", "placeholder", "title"}
#: What scripts show, besides every attribute of `#words`.
SHOWN_BY_SCRIPTS = {
    f"data-{name}" for name in ("label", "write", "says", "full", "twice", "working")
}


class Screen(HTMLParser):
    """Its language, its words, its hidden fields and the dialogs that it fetches."""

    def __init__(self, response):
        super().__init__()
        self.texts, self.dialogs, self.fields = [], [], {}
        self.language, self.is_data = None, False
        self.feed(response.text)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.texts += [
            value
            for name, value in attrs.items()
            if name in SPOKEN | SHOWN_BY_SCRIPTS
            or (attrs.get("id") == "words" and name.startswith("data-"))
        ]
        if tag == "html":
            self.language = attrs["lang"]
        if tag == "input" and attrs.get("type") == "hidden":
            self.fields[attrs["name"]] = attrs.get("value", "")
        if attrs.get("hx-target") == "#dialog":
            method = "post" if "hx-post" in attrs else "get"
            self.dialogs.append((method, attrs[f"hx-{method}"], tuple(self.fields.items())))
        # Time zones, Babel's currency names and pairing codes are not ours to translate.
        if tag == "select":
            self.is_data = attrs["name"] in ("time_zone", "currency")
        elif tag != "option":
            self.is_data = (self.is_data and tag == "optgroup") or attrs.get("id") == "new-code"
        self.is_data |= tag == "script"

    def handle_data(self, data):
        if not self.is_data:
            self.texts.append(data)

    def latin_words(self):
        return words_in(re.sub(r"http://\S+|\w+…|\{\w+\}", "", " ".join(filter(None, self.texts))))


def words_in(text):
    return set(re.findall("[A-Za-z]{2,}", text))


def typed_words():
    typed = [
        *Player.objects.values_list("name", flat=True),
        *Session.objects.values_list("name", flat=True),
        *Entry.objects.values_list("note", flat=True),
    ]
    return words_in(" ".join([UNTRANSLATED, *typed, *PLAYERS, *known_currencies()]))


def every_address(client, stranger):
    listings = [(None, screens.empty_screens), (None, screens.full_screens)]
    for secret, listing in [*listings, *screens.OTHER_VISITORS.items()]:
        visitor = client if secret is None else stranger
        stranger.cookies[settings.DEVICE_COOKIE_NAME] = secret or ""
        for address in dict.fromkeys(address for _name, address, *_taps in listing()):
            yield visitor, address


def everything_at(visitor, address):
    """The page, then each dialog that it can fetch."""
    page = Screen(visitor.get(address, follow=True))
    yield address, page
    for method, dialog, fields in {one[1]: one for one in page.dialogs}.values():
        asked = {name: value for name, value in fields if name in ("player", "version")}
        response = getattr(visitor, method)(dialog, asked, headers={"HX-Request": "true"})
        assert response.status_code == 200, dialog
        yield dialog, Screen(response)


def switched(visitor, response, language):
    """The reply to a tap on a language in the page's menu."""
    choice = {"language": language, "next": Screen(response).fields["next"]}
    return visitor.post(reverse("set_language"), choice, follow=True)


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_screen_or_dialog_shows_english(client, stranger, language):
    client.defaults = stranger.defaults = {"HTTP_ACCEPT_LANGUAGE": language}
    found = {}
    for visitor, address in every_address(client, stranger):
        for where, screen in everything_at(visitor, address):
            found.setdefault(where, set()).update(screen.latin_words())
    allowed = typed_words()
    assert {where: words - allowed for where, words in found.items() if words - allowed} == {}
    assert len(found) > 50


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_circles_screens_show_no_english(stranger, circles, language):
    stranger.defaults = {"HTTP_ACCEPT_LANGUAGE": language}
    found = set()
    for _name, address, *_taps in screens.circle_screens(
        lambda invitation: stranger.post(invitation, {"name": "周末"}).url
    ):
        found |= Screen(stranger.get(address)).latin_words()
    assert found - typed_words() == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_the_table_fetches_or_is_fed_shows_no_english(client, language):
    client.defaults = {"HTTP_ACCEPT_LANGUAGE": language}
    session, dara = factories.night(), factories.player("Dara")
    hand = {"player": dara.pk, "card": ["10H", "JS", "2D", "8C", "4H", "6S", "5C", "5S"]}
    fetched = [
        client.get(reverse("home-ledger")),
        client.get(reverse("enter-hand", args=[factories.start().pk]), hand),
        client.post(reverse("share-watch", args=[session.pk])),
    ]
    with translation.override(language):
        data = GAMES["make-ten"].device_data()
    fed = [text for value in data["values"] for text in (value["hand"], *value["lines"])]
    fed += [text for setting in data["settings"] for text in setting["words"]]
    found = words_in(" ".join(fed)).union(*(Screen(one).latin_words() for one in fetched))
    assert found <= typed_words()


def test_the_same_search_finds_english_on_an_english_screen(stranger):
    assert {"Pairing", "Language", "Copied"} <= Screen(stranger.get("/")).latin_words()


def test_every_screen_starts_in_the_browsers_language_and_switches_in_place(client, stranger):
    client.defaults = stranger.defaults = {"HTTP_ACCEPT_LANGUAGE": "km-KH,en;q=0.8"}
    for visitor, address in every_address(client, stranger):
        visitor.cookies.pop(settings.LANGUAGE_COOKIE_NAME, None)
        before = visitor.get(address, follow=True)
        after = switched(visitor, before, "zh-hans")
        assert (Screen(before).language, Screen(after).language) == ("km", "zh-hans"), address
        was, now = before.wsgi_request, after.wsgi_request
        assert (now.path, now.GET) == (was.path, was.GET)
        assert after.status_code == before.status_code


def test_a_watcher_switches_language_without_pairing(client, stranger):
    session = factories.start()
    client.post(reverse("share-watch", args=[session.pk]))
    address = reverse("watch", args=[factories.fresh(session).watch_token]) + "?tv"
    after = switched(stranger, stranger.get(address), "km")
    assert after.redirect_chain == [(address, 302)]
    assert "ជុំទី {number}" in after.text


@pytest.mark.parametrize("route", ["data-verify", "data-import", "data-restore", "device-rename"])
def test_switching_on_the_answer_to_a_form_goes_back_to_the_forms_page(client, route):
    is_device = route == "device-rename"
    answer = client.post(reverse(route, args=[client.device.pk] if is_device else []))
    after = switched(client, answer, "km")
    assert after.status_code == 200
    assert after.wsgi_request.path == reverse("devices" if is_device else "data")
    assert Screen(after).language == "km"
