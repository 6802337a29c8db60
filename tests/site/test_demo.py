import json
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from django.core.management import CommandError, call_command

from bitledger.demo.ledger import fill
from bitledger.demo.nights import HOUSES, past_nights, tonight
from scoring.core.rounds import terms_used
from scoring.models import Declaration, Entry, Session, Tab
from tests import factories, processes

pytestmark = pytest.mark.slow

NOW = datetime(2026, 3, 14, 21, tzinfo=UTC)


def test_the_same_seed_gives_the_same_nights():
    one, again, other = (
        (next(past_nights(chance, NOW)), tonight(chance, NOW)) for chance in map(Random, (1, 1, 2))
    )
    assert one == again != other


def test_the_demo_has_months_of_nights_in_every_state():
    fill(seed=1, now=NOW)

    *past, last = Session.objects.order_by("started_at")
    assert past[0].started_at < NOW - timedelta(days=90)
    assert len({str(session.opening_terms.rules) for session in past}) == len(HOUSES)
    mixed = Entry.objects.get(purpose=Entry.Purpose.COST).tab.session
    played = [(terms.name, terms.stake) for terms in terms_used(mixed)]
    assert played == [("", 500), ("", 1000), ("Tien Len", 1000)]
    assert {session.currency for session in past} == {"KHR", "USD"}
    assert not any(session.is_open for session in past)
    assert {bool(factories.balances(session.tab)) for session in past} == {True, False}
    assert any(factories.balances(tab) for tab in Tab.objects.filter(is_running=True))
    assert Entry.objects.latest("created_at").created_at < NOW
    assert not Declaration.objects.filter(cards="").exists()
    assert last.is_open
    assert len(factories.open_round(last).still_in) == 3


def test_the_demo_keeps_out_of_a_ledger_that_is_in_use(tmp_path):
    factories.start()
    with pytest.raises(CommandError, match="real ledger"):
        call_command("demo", to=tmp_path)
    assert Session.objects.count() == 1


def test_the_nights_are_written_as_files_and_the_users_ledger_is_untouched(tmp_path):
    home, folder = tmp_path / "home", tmp_path / "nights"

    assert processes.run(home, "demo", "--seed", 1, "--to", folder).returncode == 0

    files = sorted(folder.glob("*.json"))
    assert len(files) == 15
    assert all(b'"cards"' in file.read_bytes() for file in files)
    scored = json.loads(processes.run(home, "score", files[0], "--json").stdout)
    assert any(scored["totals"].values())
    assert not home.exists()


def test_the_demo_serves_a_ledger_that_is_gone_when_it_stops(tmp_path):
    home, scratch = tmp_path / "home", tmp_path / "scratch"
    scratch.mkdir()
    variables = {"TMPDIR": str(scratch), "BITLEDGER_DATABASE_URL": "junk"}
    with processes.serving(home, command=("demo", "--no-browser"), **variables) as server:
        (tablet := processes.Visitor(server.origin)).get(server.link)
        assert tablet.get("/history/").status == 200
        assert "To repeat them: --seed" in server.output
        assert list(scratch.glob("*/ledger.sqlite3"))
        assert server.stop() == 0
    assert not list(scratch.iterdir())
    assert not home.exists()
