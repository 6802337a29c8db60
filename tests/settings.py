"""The real settings, with a data folder that is thrown away. Child processes inherit it."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="bitledger-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
os.environ["BITLEDGER_HOME"] = _home
os.environ["BITLEDGER_SECRET_KEY"] = "only-for-tests-0123456789-abcdefghijklmnopqrstuvwxyz"
os.environ.pop("BITLEDGER_URL", None)

from bitledger.settings import *  # noqa: E402, F403
from bitledger.settings import DATA_FOLDER, DATABASES  # noqa: E402

OTHER_HOSTS = ["testserver", "table.test"]
# Otherwise every test's client would first read all the static files.
WHITENOISE_AUTOREFRESH = True

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads lock each other out as they do in real use.
    for alias, config in DATABASES.items():
        config["TEST"] = {"NAME": str(DATA_FOLDER / f"test-{alias}.sqlite3")}
        config["OPTIONS"]["init_command"] += "; PRAGMA synchronous = OFF"
# A thread's open connection would keep PostgreSQL from dropping the test database.
for config in DATABASES.values():
    config["CONN_MAX_AGE"] = 0
