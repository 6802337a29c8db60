"""The processes that open a ledger. The one that measures never does."""

import json
import os
import subprocess
import sys
import time
from importlib import import_module
from io import StringIO
from pathlib import Path

import django
from django.core.management import call_command

from tests import processes

PROGRAM = [sys.executable, "-m", __spec__.name]
VARIABLES = {"PYTHONPATH": str(Path(__file__).resolve().parents[2])}


def serving(home, **variables):
    return processes.serving(home, program=PROGRAM, **VARIABLES, **variables)


def resident_mib(server):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)])) / 1024


def ask(home, job, *arguments):
    """The result of a function in `ledgers`, or the seconds that a `bitledger` command takes."""
    with processes.started(home, job, *arguments, program=PROGRAM, **VARIABLES) as process:
        output, _ = process.communicate()
    if process.returncode:
        raise RuntimeError(f"{job} failed:\n{output}")
    return json.loads(output.splitlines()[-1])


def _work(job, *arguments):
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.bench.settings"
    django.setup()
    import_module("bitledger.database.upgrades").prepare()
    import_module("bitledger.circles.directory").prepare()
    if job == "serve":
        return call_command(job, *arguments)
    if function := getattr(import_module("tests.bench.ledgers"), job, None):
        return function(*map(int, arguments))
    import_module(f"scoring.management.commands.{job}")
    start = time.perf_counter()
    call_command(job, *arguments, stdout=StringIO())
    return time.perf_counter() - start


if __name__ == "__main__":
    print(json.dumps(_work(*sys.argv[1:])))
