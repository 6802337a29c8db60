"""Settings for real use. Only the BITLEDGER_* variables change them: see `docs/settings.md`."""

from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from . import environment

PACKAGE = Path(__file__).resolve().parent
YEAR_SECONDS = 365 * 24 * 60 * 60

DATA_FOLDER = environment.home()
PUBLIC_URL = environment.public_url()
BEHIND_HTTPS = PUBLIC_URL.startswith("https:")
DATABASES = environment.databases(DATA_FOLDER)
DATABASE_ROUTERS = ["bitledger.circles.directory.Router"]
SECRET_KEY = environment.secret_key(DATA_FOLDER)
DEBUG = False
#: Whether a browser on this machine may pair itself without a code.
START_BUTTON = False

ANYONE_STARTS_CIRCLES = environment.anyone_starts_circles()
MOST_CIRCLES = environment.whole_number("BITLEDGER_MOST_CIRCLES", 1000)
#: In a day. A mobile network puts many people behind one address.
CIRCLES_PER_ADDRESS = environment.whole_number("BITLEDGER_CIRCLES_PER_ADDRESS", 10)
CIRCLE_BYTES = environment.whole_number("BITLEDGER_CIRCLE_MB", 100) * 1_000_000

INSTALLED_APPS = [
    "bitledger",
    "scoring",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "bitledger.delivery.CompressText",
    "bitledger.delivery.StaticFiles",
    "bitledger.delivery.page_headers",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "bitledger.access.hosts.own_hosts_only",
    "bitledger.circles.middleware.ChooseCircle",
    "bitledger.database.middleware.DatabaseCare",
    "bitledger.access.gate.Gate",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "scoring.players.middleware.FollowMerges",
]
ROOT_URLCONF = "bitledger.urls"
WSGI_APPLICATION = "bitledger.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout has them beside it.
        "DIRS": [
            PACKAGE / "templates"
            if (PACKAGE / "templates").is_dir()
            else PACKAGE.parent / "templates"
        ],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "scoring.web.context.shell",
                "bitledger.circles.profile.context",
            ],
            "libraries": {"cards": "scoring.games.make_ten.filters"},
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "template_partials.templatetags.partials",
                "scoring.templatetags.ledger",
                "scoring.templatetags.parts",
            ],
        },
    }
]

LANGUAGE_CODE = "en"
LANGUAGES = [("km", "ខ្មែរ"), ("zh-hans", "中文"), ("en", "English")]
TIME_ZONE = "UTC"


def _static_fingerprint() -> str:
    digest = sha256(version("django-htmx").encode())
    for folder in (PACKAGE / "static", PACKAGE.parent / "scoring" / "static"):
        for file in sorted(folder.rglob("*.*")):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:8]


# The fingerprint is in the folder's name, so that modules which import each other by relative path
# change address together, and every file can be cached for ever.
STATIC_URL = f"/static/{_static_fingerprint()}/"
#: Whether pages get the built scripts and style sheets, or their sources.
BUNDLED = True
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = "."

# Cookies ignore ports, so two installs on one machine need different names for theirs.
_COOKIE_PREFIX = "bitledger-" + sha256(f"ledger id {SECRET_KEY}".encode()).hexdigest()[:8]
DEVICE_COOKIE_NAME = f"{_COOKIE_PREFIX}-device"
CSRF_COOKIE_NAME = f"{_COOKIE_PREFIX}-csrf"
CSRF_COOKIE_HTTPONLY = True
LANGUAGE_COOKIE_NAME = f"{_COOKIE_PREFIX}-language"
LANGUAGE_COOKIE_AGE = YEAR_SECONDS
LANGUAGE_COOKIE_HTTPONLY = True
LANGUAGE_COOKIE_SAMESITE = "Lax"
CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = BEHIND_HTTPS
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_FAILURE_VIEW = "bitledger.errors.csrf_failure"

# A fixed list could not follow a laptop to another network: `access.hosts` checks the Host instead.
ALLOWED_HOSTS = ["*"]
#: Accepted besides the machine's own names and addresses.
OTHER_HOSTS = [urlsplit(PUBLIC_URL).hostname] if PUBLIC_URL else []

# "no-referrer" breaks the CSRF check, and "same-origin" would pass secret links on.
SECURE_REFERRER_POLICY = "strict-origin"
# On plain http, browsers ignore this header and log an error.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if BEHIND_HTTPS else None
SECURE_SSL_REDIRECT = BEHIND_HTTPS
SECURE_HSTS_SECONDS = YEAR_SECONDS if BEHIND_HTTPS else 0
# These two ask for HSTS on every subdomain, which is for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Without its files. Decoding a form can take a hundred times its size in memory.
DATA_UPLOAD_MAX_MEMORY_SIZE = 250_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
FILE_UPLOAD_HANDLERS = ["bitledger.open_files.SpooledUploads"]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "bitledger.logs.DiscreetFormatter"}},
    "handlers": {"terminal": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["terminal"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.server": {"handlers": ["terminal"], "level": "INFO", "propagate": False},
        # A malformed request is answered with a page that says so, and needs no traceback.
        "django.security": {"level": "CRITICAL"},
        # It warns whenever two phones poll at the same moment.
        "waitress.queue": {"level": "ERROR"},
    },
}
