import gc
import shutil

import hypothesis
import pytest
from django.conf import settings
from django.db import connections
from django.test import Client
from django.utils import translation

from bitledger.access import devices
from bitledger.circles import directory
from bitledger.circles.stores import store
from tests import processes, template_values
from tests.circles import ways

# By default, much of a run goes into searching the collected tests for garbage.
gc.set_threshold(50_000)

hypothesis.settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[
        hypothesis.HealthCheck.too_slow,
        hypothesis.HealthCheck.function_scoped_fixture,
    ],
)
hypothesis.settings.load_profile("repeatable")


#: The tests in these folders are of code that needs no framework, and get no database.
PURE = ("base", "rules")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Any other test may use both databases. For real commits, ask for `transactional_db`."""
    for item in items:
        if item.path.parent.name not in PURE:
            own = item.get_closest_marker("django_db")
            options = {**(own.kwargs if own else {}), "databases": "__all__"}
            item.add_marker(pytest.mark.django_db(**options), append=False)
        if "ready_home" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        directory.prepare()
    yield
    with django_db_blocker.unblock():
        connections.close_all()  # On PostgreSQL, the list is in the database that is to be dropped.


@pytest.fixture(autouse=True)
def _isolated(monkeypatch):
    # A command that a test starts must not reach the database that this names.
    monkeypatch.delenv("BITLEDGER_DATABASE_URL", raising=False)
    yield
    translation.deactivate()  # A request leaves its language active.


@pytest.fixture(autouse=True)
def _no_misspelt_template_values():
    with pytest.MonkeyPatch.context() as patch:
        template_values.watch(patch)
        yield
    template_values.check()


@pytest.fixture(scope="session")
def _migrated_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("migrated")
    assert processes.run(home, "migrate").returncode == 0
    return home


@pytest.fixture
def ready_home(_migrated_home, tmp_path):
    """A data folder with an empty ledger, which spares a command the migrations."""
    return shutil.copytree(_migrated_home, tmp_path / "ready")


@pytest.fixture
def paired_client(db):
    """Makes a scorekeeper's client, with the `Device` as its `device`."""

    def make(name="Tablet", *, tonight_only=False, **options):
        client = Client(**options)
        client.device, secret = devices.admit(tonight_only=tonight_only)
        devices.rename(client.device, name)
        client.device.refresh_from_db()
        client.cookies[settings.DEVICE_COOKIE_NAME] = secret
        return client

    return make


@pytest.fixture
def client(paired_client):
    return paired_client()


@pytest.fixture
def stranger():
    return Client()


@pytest.fixture
def circles(db, monkeypatch):
    """For a test that starts circles, whose ledgers no rollback removes."""
    # As in real use, a circle's connection is kept from one request to the next.
    monkeypatch.setitem(connections.settings["default"], "CONN_MAX_AGE", None)
    yield
    ways.erase_all()
    store().close_idle()
