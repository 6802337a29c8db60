"""Letting players' phones in, and what they may then do."""

from io import BytesIO, StringIO
from urllib.parse import urljoin, urlsplit

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import resolve, reverse

from bitledger.access import codes, phones
from bitledger.models import Device, Profile
from scoring.base.refusals import Refusal
from scoring.core.writes import Write
from scoring.exchange.backup.restoring import restore
from scoring.models import Change, Player
from scoring.players import merging
from tests.browser import screens
from tests.exchange.ledgers import backed_up
from tests.factories import night, player, start
from tests.forms import forms_in
from tests.pages import outcome, page, send
from tests.phones import Controls, form_on, phone_of


@pytest.fixture
def link(client):
    night(name="Secret night")
    client.post(reverse("invite"))
    return reverse("join", args=[Profile.load().invite_token])


def asking(link, name, browser=None):
    browser = browser or Client()
    fields = forms_in(browser.get(link + "?again").text)[1].fields
    browser.ask = lambda: browser.post(link + "?again", fields | {"player": player(name).pk})
    browser.reply = browser.ask()
    return browser


def lands_on(browser, path="/"):
    return browser.get(path, follow=True).resolver_match.url_name


def let_in(client):
    return outcome(form_on(client, "", "home-ledger")())


def test_the_link_shows_only_names_and_a_phone_sees_nothing_until_it_is_let_in(client, link):
    html = Client().get(link).text
    assert ("Sophea" in html, "Secret night" in html, "៛" in html) == (True, False, False)
    phone = asking(link, "Dara")
    assert {lands_on(phone, path) for path in ("/", "/me/", "/balances/", link)} == {"waiting"}
    assert phone.get("/balances/", headers={"HX-Request": "true"}).status_code == 403
    assert Device.objects.latest("pk").number in page(client, "home-ledger")
    assert "has a phone here already" not in page(client, "home-ledger")
    assert let_in(client) == "saved"
    assert {lands_on(phone, path) for path in ("/", link, "/pair")} == {"me"}
    assert "You owe" in page(phone, "me")
    asking(link, "Dara")
    assert "Dara has a phone here already" in page(client, "home-ledger")


def test_a_second_tap_asks_once_and_a_preview_does_nothing(link):
    phone = asking(link, "Dara")
    phone.ask()
    preview = Client(headers={"User-Agent": "TelegramBot (like TwitterBot)"}).get(link)
    assert "Sophea" not in preview.text
    assert len(phones.requests()) == 1


def test_requests_are_limited_lapse_and_go_with_a_replaced_link(client, link, wait):
    replies = [asking(link, "Dara").reply.status_code for _ in range(4)]
    assert replies == [302, 302, 302, 422]
    wait(days=2, minutes=1)
    assert phones.requests() == []
    phone = asking(link, "Dara")
    for _tap in range(2):
        client.post(reverse("replace-invitation"), {"token": link.strip("/").split("/")[1]})
    assert Change.objects.filter(details__what="replaced").count() == 1
    assert (phones.requests(), phone.get(link).status_code) == ([], 404)


def test_a_phone_that_is_turned_down_or_chose_wrongly_can_ask_again(client, link):
    phone = asking(link, "Dara")
    send(client, "turn-down", phones.requests()[0].device.pk)
    assert "was not let in" in page(phone, "waiting")
    asking(link, "Mei", phone)
    stale = form_on(client, "", "home-ledger")
    asking(link, "Sophea", phone)
    assert [outcome(stale()), let_in(client)] == ["refused", "saved"]
    assert "<h1>Sophea</h1>" in page(phone, "me")


def test_a_merge_shuts_the_phone_out_until_a_scorekeeper_says_so(client, link):
    start(("Darah", "Jun"))
    phone, code = phone_of("Darah"), codes.issue(player=player("Darah"))
    merging.merge(write=Write(), spare_id=player("Darah").pk, kept_id=player("Dara").pk)
    assert lands_on(phone, "/me/") == "waiting"
    assert Client().get(reverse("pair-by-link", args=[code])).status_code == 403
    assert "It was Darah’s, who was merged into Dara." in page(client, "home-ledger")
    let_in(client)
    assert "<h1>Dara</h1>" in page(phone, "me")


def test_no_backup_can_be_restored_under_a_players_phone(link):
    phone_of("Dara")
    with pytest.raises(Refusal, match="only into an empty one"):
        restore(BytesIO(backed_up()))


def test_a_code_makes_a_players_phone_and_takes_nothing_from_a_scorekeeper(paired_client, link):
    call_command("pair", "--player", " dara ", stdout=(printed := StringIO()))
    path = urlsplit(printed.getvalue().splitlines()[1]).path
    phone, borrowed = Client(), paired_client("Borrowed", tonight_only=True)
    assert (lands_on(phone, path), lands_on(borrowed, path)) == ("me", "me")
    assert [one.get("/players/").status_code for one in (phone, borrowed)] == [403, 200]
    with pytest.raises(CommandError, match="no player called"):
        call_command("pair", "--player", "Nobody")

    assert lands_on(phone, reverse("pair-by-link", args=[codes.issue()])) == "home"
    assert "<h1>Dara</h1>" in page(phone, "me")


def test_a_players_own_link_opens_elsewhere_until_the_phone_is_revoked(client, link):
    phone, other = phone_of("Dara"), Client()
    own = reverse("use-spare-key", args=[phone.secret])
    assert own in phone.post(reverse("own-link")).text
    assert other.get(own).status_code == 200
    assert other.get("/me/").status_code == 403
    assert other.post(own).url == "/me/"
    assert "Dara’s phone, which keeps no score" in page(client, "devices")
    client.post(reverse("device-revoke", args=[phone.device.pk]))
    assert [one.get("/me/").status_code for one in (phone, other)] == [403, 403]


def test_a_scorekeeper_can_be_a_player_but_gets_no_link(client, link):
    assert send(client, "play-as", player("Mei").pk)["HX-Redirect"] == "/me/"
    assert "You are owed" in page(client, "me")
    assert client.post(reverse("own-link")).status_code == 404
    [secret] = [cookie.value for name, cookie in client.cookies.items() if "device" in name]
    assert Client().post(reverse("use-spare-key", args=[secret])).status_code == 403


@pytest.mark.parametrize(
    ("url", "is_said"),
    [
        ("http://192.168.1.20:8000", True),
        ("https://pi.local", True),
        ("https://example.org", False),
    ],
)
def test_a_link_on_a_home_network_says_so(client, settings, url, is_said):
    settings.PUBLIC_URL = url
    assert ("opens only on the Wi-Fi" in client.post(reverse("invite")).text) == is_said


def is_page(address):
    return address.startswith("/") and not address.startswith("/static/") and "{" not in address


def test_no_page_offers_a_player_anything_that_would_be_refused():
    screens.full_screens()
    phone, seen, waiting = phone_of(screens.LONG_NAMES[0]), {}, [("GET", "/me/")]
    posts = set()
    while waiting:
        method, address = waiting.pop()
        parts = urlsplit(address)
        kind = resolve(parts.path).url_name, parts.query.partition("=")[0]
        if method == "POST":
            posts.add(address)
        elif address not in seen.setdefault(kind, set()) and len(seen[kind]) < 4:
            seen[kind].add(address)
            reply = phone.get(address, follow=True)
            assert reply.status_code == 200, address
            html = reply.text if "html" in reply["Content-Type"] else ""
            found = ((how, urljoin(address, to)) for how, to in sorted(Controls(html).found))
            waiting += [(how, to.partition("#")[0]) for how, to in found if is_page(to)]
    # With no code in it, that one is refused to anyone.
    for address in sorted(posts - {"/pair"}):
        assert phone.post(address).status_code != 403, address
    assert {name for name, _query in seen} >= {"why", "ask", "table", "gathering", "running-tab"}


def test_a_phone_that_kept_score_for_a_night_is_its_players_again(link, wait):
    phone, own_code = phone_of("Dara"), codes.issue(player=player("Dara"))
    assert lands_on(phone, reverse("pair-by-link", args=[own_code])) == "me"
    assert lands_on(phone, reverse("pair-by-link", args=[codes.issue(tonight_only=True)])) == "home"
    assert Client().get(reverse("use-spare-key", args=[phone.secret])).status_code == 200
    wait(hours=13)
    assert (lands_on(phone), phone.get("/players/").status_code) == ("me", 403)


def test_anothers_code_does_not_change_whose_a_scorekeeper_is(client, link):
    send(client, "play-as", player("Mei").pk)
    client.get(reverse("pair-by-link", args=[codes.issue(player=player("Dara"))]))
    assert "<h1>Mei</h1>" in page(client, "me")


def test_choosing_again_uses_up_no_request_and_an_archived_debtor_is_listed(link):
    Player.objects.filter(name="Dara").update(archived=True)
    phone = asking(link, "Mei")
    asking(link, "Dara", phone)
    assert [str(one.player) for one in Device.objects.filter(keeps_score=False)] == ["Dara"]
