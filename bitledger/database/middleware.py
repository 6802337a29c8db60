from typing import Any

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from bitledger import errors
from bitledger.database import failures
from scoring.web.live import SEEN

from . import copies, file


class DatabaseCare(MiddlewareMixin):
    """Copies the database before its first use each day, and explains its failures."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            file.follow()
        except OperationalError as error:
            return errors.database_failure(request, error)
        return None

    def process_view(self, request: HttpRequest, *view_and_arguments: Any) -> None:
        # A forgotten tab's polls are not use: idle days would push out the copies that matter.
        if getattr(request, "device", None) and SEEN not in request.headers:
            copies.keep_daily_copy()

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return errors.database_failure(request, error) if failures.is_failure(error) else None
