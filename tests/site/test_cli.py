import json
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import get_commands

from bitledger import __version__, cli, environment
from tests.processes import run

pytestmark = pytest.mark.slow

KEY = environment.new_key()


def complaint(result, status=1):
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result.stderr


def test_the_help_lists_exactly_the_projects_commands():
    ours = {name for name, app in get_commands().items() if app in ("bitledger", "scoring")}
    assert ours == set(cli.COMMANDS)


@pytest.mark.parametrize(
    "arguments", [["--help"], ["help", "serve"], ["pair", "-h"], ["demo", "--help"]]
)
def test_help_speaks_of_bitledger_alone_and_creates_nothing(home, arguments):
    text = run(home, *arguments).stdout
    assert text.startswith("usage: bitledger")
    assert not [word for word in ("django", "settings", "verbosity") if word in text.lower()]
    assert not home.exists()


def test_the_version_is_bitledgers(home):
    assert run(home, "--version").stdout == f"Bitledger {__version__}\n"
    assert not home.exists()


def test_options_without_a_command_are_for_serve():
    assert cli._split([]) == ("serve", [])
    assert cli._split(["--port", "1"]) == ("serve", ["--port", "1"])


def test_an_unknown_command_points_to_the_help(home):
    assert "bitledger --help" in complaint(run(home, "deal"), 2)
    assert not home.exists()


def test_score_needs_no_ledger_and_survives_a_narrow_console(home, tmp_path):
    file = tmp_path / "night.json"
    session = {"format": "bitledger-session/1", "players": ["សុភា", "美"], "rounds": []}
    file.write_text(json.dumps(session))
    result = run(home, "score", file, PYTHONIOENCODING="cp1252", BITLEDGER_DATABASE_URL="junk")
    assert result.returncode == 0, result.stderr
    assert "\\u7f8e" in result.stdout
    assert not home.exists()


def test_commands_that_start_together_share_one_private_key_and_one_migration(home):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: run(home, "pair", PYTHONIOENCODING="ascii"), range(3)))
    assert [(result.returncode, result.stderr) for result in results] == [(0, "")] * 3
    assert stat.S_IMODE((home / "secret-key").stat().st_mode) == 0o600
    assert stat.S_IMODE(home.stat().st_mode) == 0o700


@pytest.mark.parametrize("port", ["x", "65536", "-1"])
def test_a_bad_port_is_explained(home, port):
    assert "0 to 65535" in complaint(run(home, "serve", "--port", port), 2)


def test_a_taken_port_is_explained(ready_home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run(ready_home, "--host", "127.0.0.1", "--port", port)
    assert f"Port {port} is already in use" in complaint(result)


def test_a_damaged_ledger_is_explained_and_left_alone(home):
    home.mkdir()
    (home / "ledger.sqlite3").write_bytes(b"junk" * 1000)
    assert "damaged" in complaint(run(home, "pair"))
    assert (home / "ledger.sqlite3").read_bytes() == b"junk" * 1000


def test_an_unusable_data_folder_is_explained(home):
    home.write_text("a file")
    assert "BITLEDGER_HOME" in complaint(run(home, "pair"))


def test_an_absent_postgresql_is_explained_without_its_password(home):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgres://me:hunter2@127.0.0.1:{closed.getsockname()[1]}/ledger"
        result = run(home, "pair", BITLEDGER_DATABASE_URL=url, BITLEDGER_SECRET_KEY=KEY)
    assert "cannot be reached" in complaint(result)
    assert "hunter2" not in result.stderr
    assert not home.exists()


@pytest.mark.parametrize(
    ("variable", "value", "named"),
    [
        ("BITLEDGER_URL", "https://cards.example/ledger", "BITLEDGER_URL"),
        ("BITLEDGER_DATABASE_URL", "postgres://[", "BITLEDGER_DATABASE_URL"),
        ("BITLEDGER_DATABASE_URL", "postgres://127.0.0.1/ledger", "BITLEDGER_SECRET_KEY"),
        ("BITLEDGER_SECRET_KEY", "short", "BITLEDGER_SECRET_KEY"),
    ],
)
def test_a_bad_setting_is_named(home, variable, value, named):
    assert named in complaint(run(home, "check", **{variable: value}))


@pytest.mark.parametrize("url", ["HTTPS://Cards.Example/", "https://cards.example:443"])
def test_the_public_url_is_read_as_a_browser_would_send_it(monkeypatch, url):
    monkeypatch.setenv("BITLEDGER_URL", url)
    assert environment.public_url() == "https://cards.example"


def test_the_deployment_check_is_clean_behind_https(home):
    result = run(
        home, "check", "--deploy", "--fail-level=WARNING", BITLEDGER_URL="https://cards.example"
    )
    assert (result.returncode, result.stderr) == (0, "")
