"""Sets everything up and opens the menu. Any arguments go to the `tabletop` command."""

import sys

from bootstrap import prepare, run

if __name__ == "__main__":
    # -P keeps a folder called `game` or `physics` where the user stands from hiding ours.
    sys.exit(run([prepare(), "-P", "-m", "game.cli", *sys.argv[1:]]))
