"""The settings of `manage.py runserver`, and of nothing else."""

from .settings import *  # noqa: F403
from .settings import PUBLIC_URL

DEBUG = START_BUTTON = not PUBLIC_URL
STATIC_URL = "/static/"
BUNDLED = False
del WHITENOISE_IMMUTABLE_FILE_TEST  # noqa: F821
