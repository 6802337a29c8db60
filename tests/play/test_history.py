import re
from datetime import UTC, datetime

import pytest
from django.urls import reverse

from scoring.core.rounds import read_rounds
from scoring.core.writes import Write
from scoring.models import Ledger, Session
from scoring.money.services import adjustments, payments
from scoring.rules import read_cards
from tests import factories
from tests.factories import end, fresh, night, player, points, start, win
from tests.forms import forms_in
from tests.pages import outcome, page, send

from .test_table import CLASSIC


def listed(client, **query):
    response = client.get(reverse("history"), query)
    return [summary.session.pk for summary in response.context["summaries"]]


def started(session, *moment):
    Session.objects.filter(pk=session.pk).update(started_at=datetime(*moment, tzinfo=UTC))
    return fresh(session)


def round_form(client, session, number, **changes):
    """The fields as the page would post them."""
    address = reverse("correct-round", args=[session.pk, number])
    [form] = forms_in(client.get(address).text, address)
    return {name: value for name, value in (form.fields | changes).items() if value is not None}


def test_the_first_browser_sets_the_time_zone_and_later_ones_do_not(client):
    for zone in ("Nowhere/Land", "Asia/Phnom_Penh", "Europe/Paris"):
        send(client, "first-time-zone", time_zone=zone)
    assert Ledger.load().time_zone == "Asia/Phnom_Penh"


@pytest.mark.parametrize(
    ("zone", "day"), [("Asia/Phnom_Penh", "2026-03-15"), ("America/Los_Angeles", "2026-03-14")]
)
def test_a_session_belongs_to_the_local_day_on_which_it_started(client, zone, day):
    Ledger.objects.create(time_zone=zone)
    session = started(night(), 2026, 3, 14, 18, 30)
    for other in ("2026-03-14", "2026-03-15"):
        assert listed(client, first=other, last=other) == ([session.pk] if other == day else [])
    assert f"Mar {day[-2:]}, 2026" in page(client, "session", session.pk)


def test_history_is_newest_first_paged_and_filtered(client, monkeypatch):
    monkeypatch.setattr("scoring.play.views.history.SESSIONS_ON_A_PAGE", 2)
    old, other, new = night(), night(("A", "B", "C", "D")), night()
    adjustments.carry(write=Write(), tab_id=new.tab_id)
    assert (listed(client), listed(client, page=2)) == ([new.pk, other.pk], [old.pk])
    assert listed(client, player=player("Mei").pk) == [new.pk, old.pk]
    assert listed(client, owed="on") == [new.pk, other.pk]
    assert "before the first" in page(client, "history", first="2026-02-02", last="2026-02-01")


def words(html):
    return " ".join(re.sub(r"<[^>]*>", " ", html).split())


def night_rows(client, **query):
    html = page(client, "history", **query)
    return [words(row) for row in re.findall(r'id="session-\d+".*?>(.*?)</a>', html, re.DOTALL)]


def test_a_nights_row_says_who_won_how_much_and_whether_it_is_paid(client):
    paid = night(name="Paid")
    for line in payments.current_plan(paid.tab).lines:
        payments.pay_line(write=Write(), line_id=line.pk)
    netted = night()
    adjustments.carry(write=Write(), tab_id=netted.tab_id)
    tied = factories.switch(start(), factories.pad_terms())
    nights = [
        paid,
        netted,
        end(factories.scores(tied, Dara=2, Sophea=2, Mei=-1, Vuthy=-3)),
        night(currency=""),
        factories.correct_session(night(), voided=True),
        win(start(), "Mei", 2),
    ]
    for day, one in enumerate(nights):
        started(one, 2025, 3, 9 - day, 12)
    rows = night_rows(client)
    assert rows == [
        "Paid · Mar 9, 2025 Sophea won 4,500 ៛ Settled",
        "Mar 8, 2025 Sophea won 4,500 ៛ Netted with other nights Unpaid",
        "Mar 7, 2025 Dara and Sophea won 1,000 ៛ each Unpaid",
        "Mar 6, 2025 Sophea won 9 points",
        "Mar 5, 2025 1 round · Voided",
        "Mar 4, 2025 Ahead: Mei, with 3,000 ៛ Resume",
    ]
    assert night_rows(client, owed="on") == rows[1:3]


def test_a_night_of_this_year_has_its_weekday_and_no_year(client):
    session = night()
    day = session.started_at.astimezone(Ledger.load().zone)
    assert night_rows(client)[0].startswith(f"{day:%a, %b} {day.day} Sophea")


def test_a_round_is_a_line_that_opens_its_sums_and_totals(client):
    session = night()
    html = page(client, "session", session.pk, tab="rounds").partition('id="round-1"')[2]
    line, _, detail = html.partition(">")[2].partition("</details>")[0].partition("</summary>")
    assert words(line) == "Round 1 Sophea 3 red then Mei and Dara +9"
    assert "Mei · 4 red, from 2 players = +8" in words(detail)
    assert "Correct round 1" in words(detail)
    assert "Vuthy −12 −12" in words(detail)


def test_running_totals_carry_over_to_the_next_page_of_the_sheet(client, monkeypatch):
    monkeypatch.setattr("scoring.play.views.history.ROUNDS_ON_A_PAGE", 2)
    session = start(play="single")
    for red in (1, 2, 3):
        win(session, "Mei", red)
    second = {"tab": "rounds", "page": 2}
    [row] = client.get(reverse("session", args=[session.pk]), second).context["rows"]
    assert [(cell.score.points, cell.total) for cell in row.cells] == [
        (-3, -6),
        (-3, -6),
        (9, 18),
        (-3, -6),
    ]


def test_the_round_form_reorders_voids_and_logs_before_and_after(client):
    session = night()
    fields = round_form(client, session, 1, order=[1, 0, 2, 3], **{"void-2": "on"})
    assert "+12" in send(client, "correct-round", session.pk, 1, query="?preview", **fields).text
    assert points(session)["Mei"] == 5
    assert outcome(send(client, "correct-round", session.pk, 1, **fields)) == "saved"
    assert points(session) == {"Mei": 12, "Sophea": 2, "Dara": -7, "Vuthy": -7}
    log = page(client, "session-log", session.pk)
    assert "Sophea: 3 red / Mei: 4 red / Dara: 5 red<" in log
    assert "Mei: 4 red / Sophea: 3 red / Dara: 5 red (voided)" in log


def test_entered_cards_stay_until_the_hand_is_changed(client):
    session = end(win(start(), "Mei", cards=read_cards("10H 10S 2D 8C 4H 6S 5C 5S")))
    for change, cards_kept in (({"drawn-0": "on"}, True), ({"hand-0": "0"}, False)):
        send(
            client,
            "correct-round",
            session.pk,
            1,
            **round_form(client, fresh(session), 1, **change),
        )
        assert bool(read_rounds(session)[0].wins[0].cards) == cards_kept


def test_an_impossible_correction_is_refused_in_the_preview_and_when_saved(client):
    session = night()
    fields = round_form(client, session, 1, **{"winner-0": player("Mei").pk})
    for query in ("?preview", ""):
        assert (
            "Round 1: Mei has already won"
            in send(client, "correct-round", session.pk, 1, query=query, **fields).text
        )


def test_a_night_cannot_be_dated_2569_and_one_that_is_holds_nothing(client):
    real = night()
    terms = {"time": "19:30", "currency": "KHR", "stake": "500", **CLASSIC}
    reply = send(
        client, "correct-session", real.pk, version=real.version, day="2569-03-14", **terms
    )
    assert "Buddhist calendar" in reply.text

    ahead = started(night(), 2569, 3, 14)
    assert listed(client) == [real.pk]
    apart = client.get(reverse("history")).text.partition("Dated in the future")[2]
    assert reverse("session", args=[ahead.pk]) in apart
    assert f"session-{ahead.pk}" not in client.get(reverse("home-ledger")).text
    assert listed(client, last="2569-12-31") == [ahead.pk, real.pk]
    assert listed(client, first=f"{real.started_at.year}-01-01") == [real.pk]


def test_a_corrected_date_is_in_the_ledgers_time_zone(client):
    Ledger.objects.create(time_zone="Asia/Phnom_Penh")
    session = night()
    send(
        client,
        "correct-session",
        session.pk,
        version=session.version,
        day="2026-03-14",
        time="19:30",
        currency="KHR",
        stake="500",
        **CLASSIC,
    )
    assert fresh(session).started_at == datetime(2026, 3, 14, 12, 30, tzinfo=UTC)


def test_a_correction_is_never_written_over_another_devices_change_to_that_round(client):
    session = night()
    mine, theirs = (
        round_form(client, session, 1, **{field: "7"}) for field in ("hand-2", "hand-0")
    )
    send(client, "correct-round", session.pk, 1, **theirs)
    response = send(
        client, "correct-round", session.pk, 1, **mine | {"version": fresh(session).version}
    )
    assert outcome(response) == "refused"
    assert [win.red for win in read_rounds(session)[0].wins] == [7, 4, 5]


def test_a_correction_that_play_has_overtaken_keeps_what_was_typed_and_can_be_sent_again(client):
    session = win(start(play="single"), "Mei", 3)
    fields = round_form(client, session, 1, **{"hand-0": "7"})
    win(session, "Dara", 1)
    told = send(client, "correct-round", session.pk, 1, **fields)
    assert (outcome(told), told.context["form"].wins[0]["hand"].value()) == ("invalid", "7")
    again = fields | {"version": told.context["version"], "key": "once"}
    assert [outcome(send(client, "correct-round", session.pk, 1, **again)) for _ in "12"] == [
        "saved"
    ] * 2


def test_a_hand_with_no_winner_is_not_dropped_silently(client):
    session = end(win(start(), "Mei", 3))
    fields = round_form(client, session, 1, **{"hand-1": "5"})
    assert "Choose who won" in send(client, "correct-round", session.pk, 1, **fields).text
