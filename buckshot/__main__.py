"""`python -m buckshot` is the `buckshot` command."""

import sys

from buckshot.cli import main

if __name__ == "__main__":
    sys.exit(main())
