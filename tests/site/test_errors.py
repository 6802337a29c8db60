"""Error pages. Failures of a real SQLite file under a real server are in `test_serve.py`."""

import sqlite3
from contextlib import closing, contextmanager

import pytest
from django.db import Error, IntegrityError, OperationalError, connection, transaction

from bitledger.database import failures
from bitledger.models import Device

HTMX = {"HX-Request": "true"}


@contextmanager
def failing_after(queries, error):
    allowed = iter(range(queries))

    def execute(run, *arguments):
        if next(allowed, None) is None:
            raise error
        return run(*arguments)

    with connection.execute_wrapper(execute):
        yield


def is_styled(response):
    return "page.css" in response.text and response.text.count("<h1>") == 1


def test_an_unknown_address_gets_a_styled_page(client, stranger):
    for visitor in (client, stranger):
        response = visitor.get("/nothing/here")
        assert response.status_code == 404
        assert is_styled(response)


def test_a_stale_token_is_refused_and_a_fresh_one_works(paired_client):
    client = paired_client(enforce_csrf_checks=True)
    refused = client.post("/devices/code/", headers={"X-CSRFToken": "x" * 64})
    assert refused.status_code == 403
    assert is_styled(refused)
    token = client.get("/csrf-token/").text
    assert client.post("/devices/code/", headers={"X-CSRFToken": token}).status_code == 200


def test_an_oversized_form_is_refused_as_too_large(client):
    response = client.post("/devices/code/", {"name": "x" * 3_000_000})
    assert response.status_code == 413
    assert is_styled(response)


@pytest.mark.parametrize("error", [RuntimeError("detail"), IntegrityError("detail")])
def test_a_fault_in_the_program_is_a_styled_500_without_details(paired_client, error):
    client = paired_client(raise_request_exception=False)
    with failing_after(1, error):
        response = client.get("/devices/")
    assert response.status_code == 500
    assert is_styled(response)
    assert str(error) not in response.text.replace("the details", "")


@pytest.mark.usefixtures("transactional_db")
@pytest.mark.parametrize(
    "queries", [0, 1, 2], ids=["in the gate", "in the view", "in the template"]
)
def test_a_lost_database_is_explained_wherever_it_strikes(client, queries):
    with failing_after(queries, OperationalError()):
        page = client.get("/devices/")
    with failing_after(queries, OperationalError()):
        sentence = client.get("/devices/", headers=HTMX)
    assert page.status_code == sentence.status_code == 503
    assert is_styled(page)
    assert sentence["Content-Type"].startswith("text/plain")
    assert sentence.text == str(failures.UNREACHABLE)
    assert sentence.text in page.text
    assert client.get("/devices/").status_code == 200


@pytest.mark.usefixtures("transactional_db")
def test_a_read_only_database_can_be_read_and_says_why_it_takes_no_write(client, wait):
    def make_read_only():
        connection.cursor().execute(
            "PRAGMA query_only = ON"
            if connection.vendor == "sqlite"
            else "SET default_transaction_read_only = on"
        )

    wait(hours=2)  # So that the gate tries to note the use.
    make_read_only()
    assert client.get("/devices/").status_code == 200
    assert client.post("/devices/code/", headers=HTMX).text == str(failures.READ_ONLY)
    assert client.post("/devices/code/", headers=HTMX).status_code == 200


def test_a_full_sqlite_database_is_named():
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(sqlite3.Error) as full:
            database.execute("CREATE TABLE more (rows)")
    assert failures.cause_of(full.value) == failures.FULL


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")
@pytest.mark.usefixtures("transactional_db")
class TestOnPostgreSQL:
    def test_a_held_lock_is_named(self):
        with closing(connection.copy()) as other:
            other.cursor().execute("BEGIN; LOCK TABLE bitledger_device")
            connection.cursor().execute("SET lock_timeout = 1")
            with pytest.raises(Error) as locked, transaction.atomic():
                Device.objects.count()
        connection.close()
        assert failures.cause_of(locked.value) == failures.LOCKED

    def test_a_cut_connection_is_named_and_replaced(self, client):
        with closing(connection.copy()) as other:
            pid = connection.connection.info.backend_pid
            other.cursor().execute("SELECT pg_terminate_backend(%s, 5000)", [pid])
        assert client.get("/devices/", headers=HTMX).text == str(failures.UNREACHABLE)
        assert client.get("/devices/").status_code == 200
