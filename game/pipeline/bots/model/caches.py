"""Memoises the model's functions. Most moves change little, so most of their work is shared.

These caches are emptied between searches, which is quicker than dropping the least recently used
result at each call. A large cache is slow to read, so only results that recur outlast a search.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

Cached = TypeVar("Cached", bound=Callable[..., Any])

_MOST_RESULTS_KEPT = 300  # Keeping more, or none, was measured to be slower.
# Each cache, and the most results with which it outlasts a search.
_caches: list[tuple["functools._lru_cache_wrapper[Any]", int]] = []


def cached(function: Cached) -> Cached:
    """For a function whose arguments recur from turn to turn."""
    return _registered(function, _MOST_RESULTS_KEPT)


def cached_for_search(function: Cached) -> Cached:
    """For a function whose arguments seldom recur in a later search."""
    return _registered(function, 0)


def _registered(function: Cached, most_kept: int) -> Cached:
    cache = functools.cache(function)
    _caches.append((cache, most_kept))
    return cast(Cached, cache)


def trim_caches() -> None:
    """For the end of a search."""
    for cache, most_kept in _caches:
        if cache.cache_info().currsize > most_kept:
            cache.cache_clear()
