"""Keeps the linear algebra of statics on the calling thread.

OpenBLAS shares out matrices as small as ours, and its threads spin while they wait for each other.
On a busy machine that makes a search many times slower.
"""

import functools
import sys
from contextlib import AbstractContextManager, nullcontext

from threadpoolctl import ThreadpoolController

# OpenBLAS solves fewer than 100 unknowns on one thread anyway, and each body has six.
_MOST_BODIES_UNSHARED = 16


def one_thread(body_count: int) -> AbstractContextManager[object]:
    """For a `with` block that solves for so many bodies. The program's own setting is put back."""
    if body_count <= _MOST_BODIES_UNSHARED:
        return nullcontext()
    limit: AbstractContextManager[object]
    limit = _libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")
    return limit


@functools.cache
def _libraries(has_scipy: bool) -> ThreadpoolController:
    """They are looked for again once scipy has loaded its own copy of OpenBLAS."""
    return ThreadpoolController()
