import pytest

from bitledger.circles import services
from tests.site.conftest import wait  # noqa: F401


@pytest.fixture(autouse=True)
def _tidied(circles):
    pass


@pytest.fixture
def slug():
    return services.start("Friday friends")


@pytest.fixture
def other():
    return services.start("Office")


@pytest.fixture
def open_server(settings):
    settings.ANYONE_STARTS_CIRCLES = True
