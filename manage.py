#!/usr/bin/env python
"""The same commands as `bitledger`, Django's own among them."""

import sys

from bitledger.cli import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["--help"]))
