import json
from datetime import UTC, datetime
from io import BytesIO

import pytest
from django.db import connection

from scoring.core import ledger
from scoring.core.writes import Write
from scoring.exchange import verify
from scoring.exchange.backup.restoring import restore
from scoring.exchange.future import notes_on_sessions_ahead
from scoring.exchange.sessions.importing import import_sessions
from scoring.exchange.sources import Source
from scoring.models import Change, Entry, Player, Session
from scoring.money.services import adjustments, payments
from scoring.players import merging
from scoring.players import services as players
from tests import factories
from tests.depth import scaled
from tests.money.steps import pay, void

from .ledgers import (
    FIXTURES,
    WINS,
    backed_up,
    every_row,
    exported,
    figures,
    imported,
    live_through,
    session_file,
    start_afresh,
)


def sentences(messages):
    return " ".join(map(str, messages))


def without_id(data):
    return json.dumps(json.loads(data) | {"id": None}).encode()


@pytest.mark.parametrize("seed", range(scaled(12)))
def test_export_then_import_keeps_every_score_and_session_payment(seed):
    live_through(seed, carries=False)
    before, files = figures(), [exported(one) for one in Session.objects.order_by("pk")]
    assert imported(*files).already_here == len(files)
    start_afresh()
    ledger.set_time_zone(write=Write(), time_zone="Asia/Phnom_Penh")

    assert imported(*files).imported == len(files)

    assert figures() == before
    assert [exported(one) for one in Session.objects.order_by("pk")] == files
    assert not verify.verify().findings


def test_a_file_of_the_first_version_still_opens():
    imported((FIXTURES / "session-1.json").read_bytes())

    session = Session.objects.get(uid="new-year-2026")
    assert factories.points(session) == {"Dara": -17, "សុភា": 40, "美玲": -23, "Vuthy": 0}
    owed = {"Dara": -7500, "សុភា": 15000, "美玲": -6500, "Bopha": -1000}
    assert factories.balances(session.tab) == owed
    assert Entry.objects.exclude(voided_at=None).get().currency == "USD"


def test_an_open_table_plays_on_where_it_was_with_the_seats_that_were_waiting():
    imported((FIXTURES / "session-1.json").read_bytes())

    session = factories.win(Session.objects.get(), "Dara", 1)

    opened = session.rounds.get(number=5)
    assert (opened.dealer.name, len(opened.seats)) == ("Vuthy", 3)


def test_players_are_matched_by_name_and_keep_their_first_spelling():
    factories.night()

    imported(session_file(players=["DARA", "me\u200bi", "New"], rounds=[]))

    assert set(factories.points(Session.objects.last())) == {"Dara", "Mei", "New"}
    assert Player.objects.count() == 5
    assert Change.objects.last().kind == Change.Kind.IMPORT


def test_one_bad_file_stores_nothing_and_every_bad_file_is_named():
    before = every_row()

    outcome = imported(session_file(), session_file(rounds=[{"wins": WINS * 2}]), b"{")

    assert [str(one)[:15] for one in outcome.problems] == ["2.json: Round 1", "3.json: The JSO"]
    assert (outcome.imported, every_row()) == (0, before)


@pytest.mark.parametrize(
    "keys", [{}, {"id": "x"}, {"started": "2026-03-14T19:30"}, {"started": "2026-03-14T19:30Z"}]
)
def test_a_session_imported_twice_is_stored_once(keys):
    respelt = session_file(**keys, rules={"play": "ELIMINATION"}, players=list("abcd"))

    first, second = imported(session_file(**keys), respelt), imported(respelt)

    assert (first.imported, first.already_here, second.already_here) == (1, 1, 1)
    assert Session.objects.count() == 1


def test_the_id_derived_from_a_file_never_changes():
    imported(session_file(started="2026-03-14T19:30"))

    assert Session.objects.get().uid == "file-ab0d0e6c3ae4ddf7dcab4a425ffe16b6"


def test_a_file_without_an_id_is_known_again_after_a_payment_and_a_change_of_time_zone():
    file = session_file(started="2026-03-14T19:30", stake={"currency": "KHR", "per_point": 500})
    assert "read as UTC" in sentences(imported(file).notes)
    line = payments.current_plan(Session.objects.get().tab).lines[0]
    payments.pay_line(write=Write(), line_id=line.pk)
    ledger.set_time_zone(write=Write(), time_zone="Asia/Shanghai")

    assert imported(file).already_here == 1


def test_an_export_is_known_again_without_its_id():
    assert imported(without_id(exported(factories.night()))).already_here == 1


def test_two_nights_that_went_the_same_way_are_both_kept():
    days = [session_file(started=day) for day in ("2026-03-14", "2026-03-15")]

    assert imported(*days, session_file(id="one"), session_file(id="two")).imported == 4


def test_a_look_alike_without_an_id_is_pointed_out():
    imported(session_file(started="2026-03-14T19:30Z"))

    outcome = imported(session_file(started="2026-03-14T19:30Z", rounds=[{"wins": WINS[:2]}]))

    assert "same start and players" in sentences(outcome.notes)


@pytest.mark.parametrize("keys", [{"rounds": []}, {"started": "2020-01-01"}, {"name": "Other"}])
def test_a_file_that_differs_from_the_session_with_its_id_is_reported_and_not_applied(keys):
    imported(session_file(id="x"))
    before = every_row()

    outcome = imported(session_file(id="new"), session_file(id="x", **keys))

    assert f"same id, in: {next(iter(keys))}." in sentences(outcome.problems)
    assert every_row() == before


def test_a_start_without_an_offset_is_in_the_ledgers_time_zone():
    ledger.set_time_zone(write=Write(), time_zone="Asia/Phnom_Penh")

    outcome = imported(session_file(started="2026-03-15T01:30"))

    assert Session.objects.get().started_at == datetime(2026, 3, 14, 18, 30, tzinfo=UTC)
    assert not outcome.notes


def test_import_says_that_a_carried_session_shows_as_owed_again():
    session = factories.night()
    adjustments.carry(write=Write(), tab_id=session.tab_id)
    file = exported(session)
    assert not imported(file).notes
    start_afresh()

    assert "show as owed again" in sentences(imported(file).notes)
    assert factories.balances(Session.objects.get().tab)["Vuthy"] == -6000


def test_a_whole_debt_over_the_limit_for_a_typed_amount_comes_back():
    rounds = [{"wins": [{"player": "B", "red": 8}]}] * 51
    stake = {"currency": "KHR", "per_point": 10**9}
    imported(session_file(players=["A", "B"], rounds=rounds, stake=stake))
    session = Session.objects.get()
    payments.pay_line(write=Write(), line_id=payments.current_plan(session.tab).lines[0].pk)

    assert imported(exported(session)).already_here == 1


def test_the_ledgers_own_export_is_skipped_however_its_players_were_renamed_since():
    session = factories.night()
    payments.pay_line(write=Write(), line_id=payments.current_plan(session.tab).lines[0].pk)
    file = exported(factories.fresh(session))
    for was, now in (("Dara", "Dara K"), ("Mei", "Dara"), ("Vuthy", "V"), ("V", "Vuthy S")):
        players.rename(write=Write(), player_id=factories.player(was).pk, name=now)

    outcome = imported(file)

    assert (outcome.problems, outcome.already_here) == ([], 1)
    assert imported(file.replace(b"Sophea", b"Bopha")).problems


def test_two_files_with_one_id_must_agree():
    same, other = session_file(id="one"), session_file(id="one", name="Another")
    assert "another of these files" in str(imported(same, other).problems[0])
    outcome = imported(same, same)
    assert (outcome.imported, outcome.already_here) == (1, 1)


def test_every_file_is_read_before_a_transaction_begins(transactional_db):
    in_transaction = []

    def read():
        in_transaction.append(connection.in_atomic_block)
        return session_file(id=f"night-{len(in_transaction)}")

    assert import_sessions([Source("a.json", read), Source("b.json", read)]).imported == 2
    assert in_transaction == [False, False]


def test_a_night_dated_2569_opens_with_a_note_from_a_file_or_a_backup():
    [note] = imported(session_file(started="2569-03-14T19:00:00+07:00")).notes
    assert "Buddhist calendar" in str(note)
    backup = backed_up()
    start_afresh()
    restore(BytesIO(backup))
    [note] = notes_on_sessions_ahead()
    assert "Buddhist calendar" in str(note)


def test_an_export_leaves_out_what_was_voided_between_two_players_who_are_now_one():
    session = factories.night(bench=["Darra"])
    void(pay(session.tab, "Dara", "Darra", 5, allow_excess=True))
    spare, kept = factories.player("Dara"), factories.player("Darra")
    merging.merge(write=Write(), spare_id=spare.pk, kept_id=kept.pk)
    players.rename(write=Write(), player_id=kept.pk, name="Dara")
    before, file = figures(), exported(session)
    start_afresh()

    assert imported(file).problems == []
    assert figures() == before


def test_an_export_is_known_again_when_the_waiting_terms_became_the_open_rounds():
    session = factories.win(factories.start(), "Mei", 3)
    factories.correct_session(factories.switch(session, factories.terms(stake=1000)), stake=1000)
    assert imported(exported(session)).already_here == 1
