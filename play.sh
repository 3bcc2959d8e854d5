#!/bin/sh
# Starts the game on Linux. In a file manager: Run as a Program.
cd "$(dirname "$0")" || exit 1
if ! python3 scripts/play.py "$@"; then
  echo "If Python 3.10 or newer is missing, install it first. Press Enter to close."
  read -r _
  exit 1
fi
