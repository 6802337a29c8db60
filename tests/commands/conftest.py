from io import StringIO

import pytest
from django.core.management import call_command


@pytest.fixture
def command():
    """Runs a command on the test's ledger, and gives its output, which `command.out` also holds."""

    def run(*arguments):
        run.out = StringIO()
        call_command(*map(str, arguments), stdout=run.out, stderr=run.out)
        return run.out.getvalue()

    return run
