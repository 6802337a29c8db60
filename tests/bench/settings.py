"""The real settings, with the baseline in front of everything else."""

from bitledger.settings import *  # noqa: F403
from bitledger.settings import MIDDLEWARE

MIDDLEWARE = ["tests.bench.baseline.answer_first", *MIDDLEWARE]
