"""What a save is told when it has waited for the database in vain."""

from concurrent.futures import ThreadPoolExecutor
from sqlite3 import SQLITE_BUSY

import pytest
from django.db import OperationalError, connection, transaction

from bitledger.database import failures


@pytest.mark.django_db(transaction=True)
def test_another_program_is_blamed_only_if_this_one_is_not_writing():
    error = OperationalError("database is locked")
    error.sqlite_errorcode = SQLITE_BUSY
    connection.close()  # So that it is opened while `failures` is listening.
    with ThreadPoolExecutor(1) as other_request:
        with transaction.atomic():
            assert other_request.submit(failures.cause_of, error).result() == failures.BUSY
        assert other_request.submit(failures.cause_of, error).result() == failures.LOCKED
