"""pybullet, imported on first use and without its banner."""

import functools
import os
import sys
from typing import Any

_STANDARD_ERROR = 2


@functools.cache
def load_pybullet() -> Any:
    # The banner is written by C code, which `contextlib.redirect_stderr` does not reach.
    try:
        saved = os.dup(_STANDARD_ERROR)
    except OSError:  # A program with no console has nowhere to show a banner.
        return _imported()
    if sys.stderr:
        sys.stderr.flush()
    sink = os.open(os.devnull, os.O_WRONLY)
    try:
        os.dup2(sink, _STANDARD_ERROR)
        return _imported()
    finally:
        os.dup2(saved, _STANDARD_ERROR)
        os.close(saved)
        os.close(sink)


def _imported() -> Any:
    import pybullet

    return pybullet
