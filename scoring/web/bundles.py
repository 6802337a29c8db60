"""Where a page's one script and one style sheet are."""

from django.conf import settings
from django.templatetags.static import static


def bundle(name: str) -> str:
    """As `make assets` built it; or its source, which a browser can follow file by file."""
    return static(f"scoring/{'built' if settings.BUNDLED else 'bundles'}/{name}")
