#!/usr/bin/env python3
"""Django's own commands, from a checkout. The same as `fluffhammer manage`."""

import sys

from fluffhammer.cli import main

if __name__ == "__main__":
    sys.exit(main(["manage", *sys.argv[1:]]))
