"""Asking about a round."""

from dataclasses import replace

import pytest
from django.urls import reverse

from scoring.core.rounds import read_round
from scoring.core.writes import Write
from scoring.models import Enquiry
from scoring.models.records import WinRecord
from scoring.play.services import corrections, undo
from scoring.players import merging
from tests.factories import correct, correct_session, player, start, win
from tests.pages import outcome, page, send
from tests.phones import phone_of

ASKS = "Dara asks about round"


@pytest.fixture
def session(db):
    return win(win(start(play="single"), "Mei", 3), "Vuthy", 5)


@pytest.fixture
def dara(session):
    phone = phone_of("Dara")
    assert outcome(ask(phone, session, 2)) == "saved"
    return phone


def ask(phone, session, number, note="It was <4> red"):
    return send(phone, "ask", session.rounds.get(number=number).pk, note=note)


def test_a_question_is_on_home_leads_to_correct_and_gets_one_answer(client, session, dara):
    assert "It was &lt;4&gt; red" in page(client, "home-ledger")
    enquiry = Enquiry.objects.get()
    assert reverse("correct-round", args=[session.pk, 2]) in page(client, "answer", enquiry.pk)
    assert outcome(send(client, "answer", enquiry.pk, note="I counted five")) == "saved"
    assert outcome(send(client, "answer", enquiry.pk, note="Again")) == "invalid"
    assert "Answer: I counted five" in page(dara, "me")
    assert ASKS not in page(client, "home-ledger")


def test_the_player_sees_what_a_correction_changed(client, session, dara):
    record = replace(read_round(session, 2), wins=(WinRecord(player("Vuthy").pk, 4),))
    correct(session, lambda locked: corrections.corrected_round(locked, 2, record))
    html = page(dara, "me")
    assert all(part in html for part in ("It was corrected", "−2,500 ៛</b> → ", "−2,000 ៛"))
    assert ASKS not in page(client, "home-ledger")
    undo.undo(write=Write(), session_id=session.pk)
    assert ASKS in page(client, "home-ledger")
    undo.undo(write=Write(), session_id=session.pk)
    assert "Your result:" in page(dara, "me")


def test_a_result_keeps_the_currency_that_it_had_when_asked(session, dara):
    correct_session(session, currency="USD", stake=10)
    assert "−2,500 ៛</b> → " in page(dara, "me")


def test_it_stays_with_its_round_through_an_added_round_and_a_merge(client, session, dara):
    added = replace(read_round(session, 1), pk=None)
    correct(session, lambda locked: corrections.added_round(locked, 1, added))
    start(("May", "Jun"))
    merging.merge(write=Write(), spare_id=player("Mei").pk, kept_id=player("May").pk)
    assert f"{ASKS} 3" in page(client, "home-ledger")


def test_it_is_no_chat(client, session, dara):
    assert "asked about this round already" in ask(dara, session, 2).text
    assert "still being played" in ask(dara, session, 3).text
    assert ask(client, session, 1).status_code == 404
    assert Enquiry.objects.count() == 1
