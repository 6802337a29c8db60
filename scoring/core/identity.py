"""Which ledger this is. The site chooses it for each request, and gives it an address."""

from pathlib import Path

from django.conf import settings
from django.urls import get_script_prefix


def ledger_id(path: str = "") -> str:
    """Keeps apart what browsers and the server's caches hold for different ledgers.

    It names the install, and then the ledger's path if it has one. Taps wait on devices under it,
    so it can never change.
    """
    return f"{settings.CSRF_COOKIE_NAME}{(path or get_script_prefix()).removesuffix('/')}"


def ledger_folder() -> Path:
    """Where its files are: the ledger's path again, within the data folder."""
    return Path(settings.DATA_FOLDER, get_script_prefix().strip("/"))
