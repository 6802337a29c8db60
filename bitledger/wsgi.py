import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bitledger.settings")
_django = get_wsgi_application()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if settings.BEHIND_HTTPS:
        # The setting says so, which spares trusting a header that the proxy may not send.
        environ["wsgi.url_scheme"] = "https"
    return _django(environ, start_response)
