"""Reads the BITLEDGER_* variables for the settings. `docs/settings.md` describes them."""

import os
import secrets
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from scoring.base.drafts import draft_in

SHORTEST_KEY = 50
LEDGER_FILE = "ledger.sqlite3"
#: The list of circles: its database's alias, and the name of its file or schema.
DIRECTORY = "circles"
#: Half of the time that a browser waits for a tap's reply, so that it hears the cause.
DATABASE_WAIT_SECONDS = 5


def home() -> Path:
    chosen = os.environ.get("BITLEDGER_HOME")
    return Path(chosen or platformdirs.user_data_dir("bitledger", False)).expanduser().absolute()


def make_home(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unusable(folder, error) from error


def public_url() -> str:
    """BITLEDGER_URL as a browser would send it in an Origin header; empty if it is not set."""
    if not (url := os.environ.get("BITLEDGER_URL", "").strip().lower().rstrip("/")):
        return ""
    with suppress(ValueError):
        parts = urlsplit(url)
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        bare = url == f"{parts.scheme}://{parts.netloc}" and "@" not in url and url.isascii()
        if usual_port and parts.hostname and bare and parts.port != 0:
            return url.removesuffix(f":{usual_port}")
    raise ImproperlyConfigured(
        "BITLEDGER_URL must look like https://cards.example.org, with no path after the name."
    )


def anyone_starts_circles() -> bool:
    choice = os.environ.get("BITLEDGER_NEW_CIRCLES", "").strip().lower() or "invited"
    if choice not in ("invited", "open"):
        raise ImproperlyConfigured("BITLEDGER_NEW_CIRCLES must be invited or open.")
    return choice == "open"


def whole_number(name: str, default: int) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not (text.isdecimal() and len(text) <= 9):
        raise ImproperlyConfigured(f"{name} must be a whole number, such as {default}.")
    return int(text)


def databases(folder: Path) -> dict[str, dict[str, Any]]:
    if url := os.environ.get("BITLEDGER_DATABASE_URL"):
        return {"default": _postgresql(url), DIRECTORY: in_schema(_postgresql(url), DIRECTORY)}
    return {
        "default": _sqlite(folder / LEDGER_FILE),
        DIRECTORY: _sqlite(folder / f"{DIRECTORY}.sqlite3"),
    }


def schema_of(slug: str) -> str:
    return f"circle_{slug}"


def in_schema(config: dict[str, Any], schema: str) -> dict[str, Any]:
    options = f"{config['OPTIONS']['options']} -c search_path={schema}"
    return config | {"OPTIONS": config["OPTIONS"] | {"options": options}}


def _sqlite(file: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": file,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction that reads and then writes fails at once beside another writer.
            "transaction_mode": "IMMEDIATE",
            "timeout": DATABASE_WAIT_SECONDS,
            # In pages. Every thread has a cache, so it is small. A write may use more before it
            # spills to the file, since that shuts readers out.
            "init_command": "PRAGMA cache_size = 100; PRAGMA cache_spill = 500",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    config: dict[str, Any] = {}
    with suppress(ValueError):
        config.update(dj_database_url.parse(url, conn_max_age=None, conn_health_checks=True))
    if config.get("ENGINE") != "django.db.backends.postgresql":
        # The value is not repeated, as it may hold a password.
        raise ImproperlyConfigured(
            "BITLEDGER_DATABASE_URL must look like postgres://user:password@host:5432/name."
        )
    if not find_spec("psycopg"):
        raise ImproperlyConfigured(
            "PostgreSQL needs Bitledger's postgres extra. "
            'In a copy of the project, run: pip install ".[postgres]"'
        )
    config["OPTIONS"] = {
        "connect_timeout": DATABASE_WAIT_SECONDS,
        "options": f"-c lock_timeout={DATABASE_WAIT_SECONDS}s",
        **config.get("OPTIONS", {}),
    }
    return config


def secret_key(folder: Path) -> str:
    key = os.environ.get("BITLEDGER_SECRET_KEY", "")
    if not key and not os.environ.get("BITLEDGER_DATABASE_URL"):
        return _stored_key(folder / "secret-key")
    if len(key) < SHORTEST_KEY:
        raise ImproperlyConfigured(
            f"Set BITLEDGER_SECRET_KEY to {SHORTEST_KEY} or more random characters, the same for "
            "every server process. This makes one: "
            'python -c "import secrets; print(secrets.token_urlsafe(48))"'
        )
    return key


def new_key() -> str:
    return secrets.token_urlsafe(48)


def _stored_key(file: Path) -> str:
    make_home(file.parent)
    try:
        if not file.exists():
            _store_key(file)
        key = file.read_text("ascii", "replace").strip()
    except OSError as error:
        raise _unusable(file.parent, error) from error
    if len(key) < SHORTEST_KEY:
        raise ImproperlyConfigured(f"{file} is damaged. Delete it, and pair the devices again.")
    return key


def _store_key(file: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    with draft_in(file.parent) as draft:
        draft.write(new_key().encode())
        draft.flush()
        os.fsync(draft.fileno())
        draft.close()
        try:
            file.hardlink_to(draft.name)  # Unlike a rename, this leaves another's key in place.
        except OSError:
            if not file.exists():  # FAT, for one, has no links.
                Path(draft.name).replace(file)


def _unusable(folder: Path, error: OSError) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"The data folder {folder} cannot be used: {error.strerror}. "
        "BITLEDGER_HOME chooses another."
    )
