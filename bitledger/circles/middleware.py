"""Settles which circle a request is for, before anything reads a ledger."""

from http import HTTPStatus

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from bitledger import errors
from bitledger.database import upgrades
from bitledger.delivery import Handler

from . import addresses, directory, size_limit, upgrading
from .entering import entered


class ChooseCircle:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        slug, path = addresses.split(request.path_info)
        if slug == addresses.HOST:
            return self.get_response(request)
        if not path:
            return redirect(addresses.prefix_of(slug))
        request.path_info = path
        try:
            if not directory.is_open(slug):
                return errors.no_such_circle(request, slug)
            with entered(slug):
                response = self._answer(request)
        except DatabaseError as error:
            response = errors.database_failure(request, error)
        if response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            upgrading.doubt(slug)
        return response

    def _answer(self, request: HttpRequest) -> HttpResponseBase:
        try:
            upgrading.make_current()
        except upgrades.UnderWay:
            return errors.being_upgraded(request)
        except upgrading.Failed:
            return errors.not_upgraded(request)
        except DatabaseError as error:
            return errors.database_failure(request, error)
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """For a view that expects no refusal of its own."""
        return errors.full(request, error) if isinstance(error, size_limit.Full) else None
