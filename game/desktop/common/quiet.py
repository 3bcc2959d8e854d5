"""Keeps the chatter of native libraries out of the terminal."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

_STANDARD_ERROR = 2


@contextlib.contextmanager
def silent_standard_error() -> Iterator[None]:
    """Sound and graphics libraries report each device or extension that they try and miss."""
    sys.stderr.flush()
    kept = os.dup(_STANDARD_ERROR)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(kept, _STANDARD_ERROR)
        os.close(kept)
