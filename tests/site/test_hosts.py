import pytest

from bitledger.access import hosts


def status_for(client, host):
    return client.get("/healthz", HTTP_HOST=host).status_code


@pytest.fixture(autouse=True)
def laptop(monkeypatch, network):
    monkeypatch.setattr("socket.gethostname", lambda: "Laptop")
    network(lo="127.0.0.1", docker0="172.17.0.1", wlan0="192.168.1.5", eth0=("fd00::5", 0, 0))


@pytest.mark.parametrize(
    "host",
    ["localhost", "127.0.0.1:8000", "[::1]:80", "192.168.1.5:8000", "[fd00::5]", "LAPTOP.local."],
)
def test_the_machines_own_names_and_addresses_are_accepted(stranger, host):
    assert status_for(stranger, host) == 200


@pytest.mark.parametrize("host", ["cards.example", "laptop.example", "192.168.1.6", "a b", ""])
def test_any_other_host_gets_a_page_that_says_what_to_do(client, host):
    response = client.get("/devices/", HTTP_HOST=host)
    assert response.status_code == 400
    assert "BITLEDGER_URL" in response.text
    assert "Tablet" not in response.text


def test_a_new_address_is_accepted_without_a_restart(stranger, network):
    assert status_for(stranger, "10.0.0.7") == 400
    network(wlan0="10.0.0.7")
    assert status_for(stranger, "10.0.0.7") == 200


def test_the_wifi_address_is_offered_before_a_virtual_one():
    assert hosts.origins("0.0.0.0", 8000) == ["http://192.168.1.5:8000", "http://172.17.0.1:8000"]


def test_a_machine_on_no_network_offers_loopback(network):
    network(lo="127.0.0.1")
    assert hosts.origins("0.0.0.0", 8000) == ["http://127.0.0.1:8000"]


@pytest.mark.parametrize(
    ("public_url", "host", "expected"),
    [
        ("", "localhost:8000", "http://192.168.1.5:8000"),
        ("", "laptop.local:8000", "http://laptop.local:8000"),
        ("https://cards.example", "localhost:8000", "https://cards.example"),
    ],
)
def test_a_link_for_another_device_never_says_localhost(
    client, settings, public_url, host, expected
):
    settings.PUBLIC_URL = public_url
    response = client.post("/devices/code/", HTTP_HOST=host, SERVER_PORT="8000")
    assert response.context["link"].startswith(f"{expected}/pair/")
    assert response.wsgi_request.origin_for_others() == expected
