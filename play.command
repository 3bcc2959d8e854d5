#!/bin/sh
# Starts the game on macOS, by a double click.
exec /bin/sh "$(dirname "$0")/play.sh" "$@"
