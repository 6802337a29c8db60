"""A server that can be stopped and started again on the same ledger."""

import os
import re
import signal
from contextlib import ExitStack
from pathlib import Path

from tests.processes import PROGRAM, check_log, run, serving

#: Address space for data, of which the threads' stacks reserve about 80.
MEMORY_CAP_MIB = 384
# Root would write to a read-only folder, so it gives up that power.
_OBEYS_PERMISSIONS = ["setpriv", "--bounding-set", "-dac_override"] * (os.geteuid() == 0)
CONFINED = [*_OBEYS_PERMISSIONS, "prlimit", f"--data={MEMORY_CAP_MIB * 2**20}", *PROGRAM]


class Site:
    """Its `origin` is None while it is down. Every process runs under the cap on memory."""

    def __init__(self, database):
        self._running = ExitStack()
        self.home, self.options = database.home, {"program": CONFINED, **database.variables}
        self.log, self.kills, self.slugs = "", 0, []
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        if self.origin:
            self.stop(signal.SIGKILL)
        if error:
            error.add_note(f"The end of the server's log:\n{self.server.output[-1500:]}")

    def start(self):
        self.server = self._running.enter_context(serving(self.home, **self.options))
        self.link, self.origin = self.server.link, self.server.origin

    def stop(self, how=signal.SIGINT):
        self.origin = None
        self.kills += self.server.stop(how) == -signal.SIGKILL
        self.log += self.server.output
        self._running.close()

    def peak_memory_mib(self):
        status = Path(f"/proc/{self.server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024

    def run(self, *arguments):
        return run(self.home, *arguments, **self.options)

    def add_circle(self):
        """The path of its pairing link."""
        link = re.search(r"/c/(\w+)/pair/\w+", self.run("circles", "add", "Stress").stdout)
        self.slugs.append(link[1])
        return link[0]

    def stop_and_verify(self):
        self.stop()
        check_log(self.log)
        for slug in self.slugs:
            assert self.run("verify", "--circle", slug).returncode == 0, slug
        verified = self.run("verify")
        assert verified.returncode == 0, verified
        return verified.stdout.strip()
