"""A player says that they have paid, and it counts once."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from scoring.core.writes import Write
from scoring.models import Change, Claim, Entry
from scoring.money.services import entries
from scoring.money.services.payments import current_plan
from scoring.play.services import gatherings, sessions
from scoring.players import merging
from tests.factories import (
    balances,
    correct_session,
    end,
    fresh,
    gather,
    night,
    player,
    start,
    win,
)
from tests.pages import outcome, page, send
from tests.phones import form_on, phone_of
from tests.play.syncing import snapshot
from tests.play.tablet import Tablet

from .codes import KHQR, screenshot, upload_qr
from .steps import carry, line, pay, pay_line, void, watched

SAYS = "Dara says: paid Mei 1,500 ៛"


@pytest.fixture
def session(db):
    """Dara and Kosal each owe Mei 1,500."""
    return end(win(start(("Dara", "Mei", "Kosal"), play="single"), "Mei", 3))


@pytest.fixture
def dara(session):
    return phone_of("Dara")


@pytest.fixture
def mei(session):
    return phone_of("Mei")


def say_paid(phone, **fields):
    return outcome(form_on(phone, "/claim/")(**fields))


def payments():
    standing = Entry.objects.filter(kind="payment", voided_at=None).order_by("pk")
    return list(standing.values_list("movements__amount", flat=True))


def states():
    return list(Claim.objects.order_by("pk").values_list("state", flat=True))


def test_it_moves_no_balance_and_shows_wherever_the_line_does(client, session, dara, mei):
    before = balances(session.tab)
    assert say_paid(dara, method="qr") == "saved"
    assert balances(session.tab) == before
    for text in (
        page(dara, "me"),
        page(mei, "me"),
        page(client, "session", session.pk),
        page(client, "balances"),
        page(client, "home-ledger"),
        page(client, "statement", player("Mei").pk, "KHR"),
        page(client, "share-session", session.pk),
        page(client, "session-log", session.pk),
        watched(session),
        snapshot(client, session)["claims"][0][1],
    ):
        assert SAYS in text.replace("\u00a0", " ")
    assert "I have paid" not in page(dara, "me")
    assert page(mei, "me").count("Hello Kosal!") == 2
    assert "Hello Dara!" not in page(mei, "me")


def test_two_who_confirm_at_once_record_one_ordinary_payment(client, session, dara, mei):
    say_paid(dara, method="qr")
    by_payee, by_scorekeeper = form_on(mei, "/confirm/"), form_on(client, "/confirm/", "balances")
    assert [outcome(by_payee()), outcome(by_scorekeeper())] == ["saved", "refused"]
    entry = Entry.objects.get()
    assert (entry.kind, entry.method, entry.line_id) == ("payment", "qr", line(session.tab, 0).pk)
    assert "Dara" not in balances(session.tab)


def test_a_repeat_and_a_second_browser_say_it_once(dara):
    tap, from_another_browser = form_on(dara, "/claim/"), form_on(dara, "/claim/")
    assert [outcome(tap(key="once")), outcome(tap(key="once"))] == ["saved", "saved"]
    assert outcome(from_another_browser()) == "refused"
    assert states() == ["open"]


def test_a_scorekeepers_mark_is_the_same_money_before_or_after(session, dara, mei):
    say_paid(dara)
    confirm, kosals_tap = form_on(mei, "/confirm/"), form_on(phone_of("Kosal"), "/claim/")
    marked = pay_line(session.tab, 0)
    pay_line(session.tab, 1)
    assert [outcome(confirm()), outcome(kosals_tap())] == ["refused", "saved"]
    assert (payments(), states()) == ([1500, 1500], ["confirmed", "confirmed"])
    void(marked)
    assert states() == ["open", "confirmed"]


@pytest.mark.parametrize("is_confirmed_first", [False, True])
def test_a_mark_from_out_of_reach_counts_once(client, session, dara, mei, is_confirmed_first):
    tablet = Tablet(client, session)
    tablet.pay("Dara", "Mei", 1500)
    say_paid(dara)
    if is_confirmed_first:
        form_on(mei, "/confirm/")()
    assert tablet.send() == []
    assert (payments(), states()) == ([1500], ["confirmed"])


@pytest.mark.parametrize(
    ("recorded", "choice", "paid"),
    [(400, "confirm", [400, 600]), (400, "another", [400, 1000]), (1500, "confirm", [1500])],
)
def test_a_payment_of_another_amount_is_asked_about(session, dara, mei, recorded, choice, paid):
    say_paid(dara, amount="1000")
    unaware = form_on(mei, "/confirm/")
    pay(session.tab, "Dara", "Mei", recorded)
    assert outcome(unaware()) == "refused"
    assert "If that is the same money, it counts once." in page(mei, "me")
    form_on(mei, "/confirm/")(**{choice: ""})
    assert (payments(), states()) == (paid, ["confirmed"])


def test_two_parts_are_both_settled_by_one_mark(session, dara):
    say_paid(dara, amount="1000")
    say_paid(dara)
    pay_line(session.tab, 0)
    assert (payments(), states()) == ([1500], ["confirmed", "confirmed"])


def test_another_nights_payment_is_not_this_one(session, dara):
    say_paid(dara)
    pay_line(end(win(start(("Dara", "Mei")), "Mei", 3)).tab, 0)
    assert states() == ["open"]


def test_it_survives_a_change_of_plan_and_keeps_the_payer_from_being_asked_again(
    session, dara, mei
):
    tap = form_on(dara, "/claim/")
    sessions.play_on(write=Write(), session_id=session.pk)
    end(win(win(session, "Kosal", 4), "Kosal", 4))
    assert line(session.tab, 0).payee.name == "Kosal"
    assert outcome(tap()) == "saved"
    assert SAYS in watched(session).replace("\u00a0", " ")
    assert 'name="amount" value="4000"' in page(dara, "me")
    form_on(mei, "/confirm/")()
    assert balances(session.tab)["Dara"] == -4000


def test_it_follows_a_correction_a_gathering_and_a_carry(session, dara, mei):
    say_paid(dara)
    correct_session(session, stake=1000)
    gather(session, end(start(("Jun", "Lina"))))
    gatherings.part(write=Write(), session_id=session.pk)
    carry(session)
    assert SAYS in page(dara, "running-tab", "KHR")
    form_on(mei, "/confirm/")()
    assert Entry.objects.get(kind="payment").tab == entries.running_tab("KHR")
    assert balances(entries.running_tab("KHR"))["Dara"] == -1500


def test_it_goes_back_with_a_carry_that_is_undone(session, dara, mei):
    carried = carry(session)
    say_paid(dara)
    void(carried)
    assert SAYS in page(dara, "session", session.pk)
    form_on(mei, "/confirm/")()
    assert (balances(session.tab), balances(entries.running_tab("KHR"))) == (
        {"Mei": 1500, "Kosal": -1500},
        {},
    )


def test_riel_that_were_paid_stay_riel_when_the_night_becomes_dollars(session, dara, mei):
    say_paid(dara)
    correct_session(session, currency="USD", stake=10)
    form_on(mei, "/confirm/")()
    assert balances(entries.running_tab("KHR")) == {"Dara": 1500, "Mei": -1500}


def test_it_can_be_denied_or_withdrawn_and_said_again(dara, mei):
    say_paid(dara)
    send(mei, "deny-claim", Claim.objects.get().pk)
    assert "Your 1,500 ៛ has not arrived with Mei." in page(dara, "me")
    say_paid(dara)
    assert "has not arrived" not in page(dara, "me")
    send(dara, "withdraw-claim", Claim.objects.latest("pk").pk)
    assert (payments(), states()) == ([], ["not_arrived", "withdrawn"])
    assert say_paid(dara, amount="1501") == "refused"


def test_a_payee_records_money_that_came_with_no_claim(session, mei):
    assert outcome(form_on(mei, "/paid/")()) == "saved"
    assert payments() == [1500]


def test_it_goes_to_the_kept_player_in_a_merge(session, dara, mei):
    say_paid(dara)
    start(("Darah", "Jun"))
    merging.merge(write=Write(), spare_id=player("Dara").pk, kept_id=player("Darah").pk)
    form_on(mei, "/confirm/")()
    assert balances(session.tab) == {"Mei": 1500, "Kosal": -1500}


def test_a_player_who_posts_anothers_ids_is_refused(client, session, dara, mei):
    say_paid(dara)
    upload_qr(client, "Mei", screenshot(KHQR))
    claim, darass_line = Claim.objects.get(), line(session.tab, 0)
    mei_id, qr_id = player("Mei").pk, player("Mei").payment_qrs.get().pk
    kosal, logged = phone_of("Kosal"), Change.objects.count()
    fields = {"version": 0, "amount": "1", "currency": "KHR", "seen_entry": 0, "colour": 1}
    attempts = [
        *((route, darass_line.pk, (kosal, mei, client)) for route in ("say-paid", "say-part-paid")),
        *((route, darass_line.pk, (kosal, dara)) for route in ("mark-paid", "pay-part")),
        *((route, claim.pk, (kosal, dara)) for route in ("confirm-claim", "deny-claim")),
        ("withdraw-claim", claim.pk, (kosal, mei, client)),
        *((route, mei_id, (kosal, dara)) for route in ("set-qr", "player-colour")),
        ("remove-qr", qr_id, (kosal, dara)),
        ("device-revoke", mei.device.pk, (kosal, dara)),
    ]
    for route, pk, phones in attempts:
        for phone in phones:
            assert send(phone, route, pk, **fields).status_code == 403, route
    assert Change.objects.count() == logged


def test_a_payer_sees_that_the_qr_changed_and_who_changed_it(session, dara, mei):
    assert upload_qr(mei, "Mei", screenshot(KHQR)).url == reverse("me")
    assert "from Mei · Browser." in page(dara, "me")
    assert "from Mei · Browser." in watched(fresh(session))


def test_a_reminder_is_text_with_a_link_that_holds_no_key(client, dara):
    session = night(("<b>Bo</b>", 'Li "Li"', "C&A", "Jun"), name="<i>")
    html = page(client, "session", session.pk)
    assert (
        'data-reminder="Hello Jun! When you have a moment, 4,500 ៛ is still to pay to '
        "Li &quot;Li&quot; (&lt;i&gt;). Thank you! http://testserver/me/ This link opens only on"
    ) in html
    assert "<b>Bo" not in html


def nights_of(*winners):
    """At each, Dara owes its winner 1,500."""
    return [end(win(start(("Dara", name), play="single"), name, 3)) for name in winners]


def say_paid_to(phone, tab, payee, **fields):
    [owed] = [one for one in current_plan(tab).unpaid if one.payee.name == payee]
    return outcome(form_on(phone, f"/{owed.pk}/claim/")(**fields))


@pytest.mark.parametrize("payee", ["Mei", "Jun"])
@pytest.mark.parametrize("is_gathered", [True, False])
def test_it_goes_back_to_the_night_of_its_payee(db, payee, is_gathered):
    nights = dict(zip(["Mei", "Jun"], nights_of("Mei", "Jun"), strict=True))
    carried = [] if is_gathered else [carry(one) for one in nights.values()]
    tab = gather(*nights.values()).tab if is_gathered else entries.running_tab("KHR")
    say_paid_to(phone_of("Dara"), tab, payee)
    if is_gathered:
        gatherings.part(write=Write(), session_id=nights["Mei"].pk)
    for one in carried:
        void(one)
    form_on(phone_of(payee), "/confirm/")()
    assert [name for name, one in nights.items() if not balances(one.tab)] == [payee]


def test_one_for_two_nights_covers_both_once_they_are_apart_again(db):
    nights, dara = nights_of("Mei", "Mei"), phone_of("Dara")
    carried = [carry(one) for one in nights]
    say_paid(dara)
    void(carried[0])
    assert "I have paid" not in page(dara, "me")
    form_on(phone_of("Mei"), "/confirm/")()
    assert [balances(nights[0].tab), balances(entries.running_tab("KHR"))] == [{}, {}]


@pytest.mark.parametrize("is_gathered", [True, False])
def test_a_night_that_is_taken_back_and_paid_is_asked_about(db, is_gathered):
    [first] = nights_of("Mei")
    carried = gather(first, end(start(("Jun", "Lina")))) if is_gathered else carry(first)
    say_paid(phone_of("Dara"), amount="1000")
    gatherings.part(write=Write(), session_id=first.pk) if is_gathered else void(carried)
    pay_line(first.tab, 0)
    form_on(phone_of("Mei"), "/confirm/")()
    assert (payments(), states()) == ([1500], ["confirmed"])


def test_a_line_offers_no_mark_that_differs_from_what_was_said(client, session, dara, mei):
    mark = reverse("mark-paid", args=[line(session.tab, 0).pk])
    assert mark in page(mei, "me")
    say_paid(dara, amount="500")
    assert mark not in page(mei, "me") + page(client, "session", session.pk)


def test_confirming_warns_of_money_that_was_marked_to_someone_else(session, dara, mei):
    say_paid(dara)
    assert "more than Dara still owes" not in page(mei, "me")
    pay(session.tab, "Dara", "Kosal", 1500, allow_excess=True)
    assert "That is 1,500 ៛ more than Dara still owes." in page(mei, "me")


def test_each_payment_stands_for_one_claim_once(session, dara, mei):
    correct_session(session, stake=1000)
    say_paid(dara, amount="1000")
    pay(session.tab, "Dara", "Mei", 400)
    say_paid(dara, amount="500")
    form_on(mei, "/confirm/")()
    pay(session.tab, "Dara", "Mei", 500)
    assert (payments(), states()) == ([400, 600, 500], ["confirmed", "confirmed"])


def test_a_denial_shows_beside_a_later_claim_and_from_its_own_day(db):
    dara = nights_of("Mei", "Mei") and phone_of("Dara")
    say_paid(dara)
    say_paid(dara)
    Claim.objects.update(created_at=F("created_at") - timedelta(days=20))
    send(phone_of("Mei"), "deny-claim", Claim.objects.earliest("pk").pk)
    assert "has not arrived" in page(dara, "me")


def test_a_payee_records_no_more_than_the_line(session, mei):
    fields = {"anyway": "on", "amount": "900000", "version": 0, "rate": 4000}
    assert "Ask a scorekeeper" in send(mei, "pay-part", line(session.tab, 0).pk, **fields).text
    assert payments() == []


def test_a_stale_mark_shows_what_was_confirmed_after_a_carry(client, session, dara, mei):
    stale = line(session.tab, 0)
    say_paid(dara)
    carry(session)
    form_on(mei, "/confirm/")()
    assert "Recorded already:" in page(client, "pay-part", stale.pk)
