"""Keeps the linear algebra of statics on the calling thread.

OpenBLAS shares out matrices as small as ours, and its threads spin while they wait for each other.
On a busy machine that makes a search many times slower.
"""

import functools
import sys
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from threadpoolctl import ThreadpoolController

from physics.springs import Springs

_Others = ParamSpec("_Others")
_Found = TypeVar("_Found")

# OpenBLAS solves fewer than 100 unknowns on one thread anyway, and each body has six.
_MOST_BODIES_UNSHARED = 16


def on_one_thread(
    search: Callable[Concatenate[Springs, _Others], _Found],
) -> Callable[Concatenate[Springs, _Others], _Found]:
    """For a search over springs. The program's own setting is put back afterwards."""

    @functools.wraps(search)
    def limited(springs: Springs, /, *others: _Others.args, **named: _Others.kwargs) -> _Found:
        if len(springs.masses) <= _MOST_BODIES_UNSHARED:
            return search(springs, *others, **named)
        with _libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"):
            return search(springs, *others, **named)

    return limited


@functools.cache
def _libraries(has_scipy: bool) -> ThreadpoolController:
    """They are looked for again once scipy has loaded its own copy of OpenBLAS."""
    return ThreadpoolController()
