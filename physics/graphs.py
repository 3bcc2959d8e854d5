"""Walks over bodies that touch."""

from collections.abc import Iterable, Iterator


def connected_sets(bodies: Iterable[int], pairs: Iterable[tuple[int, int]]) -> Iterator[set[int]]:
    """The sets of these bodies that the pairs tie together. A pair with any other ties nothing."""
    neighbours: dict[int, list[int]] = {body: [] for body in bodies}
    for one, other in pairs:
        if one in neighbours and other in neighbours:
            neighbours[one].append(other)
            neighbours[other].append(one)
    for body in list(neighbours):
        if body in neighbours:
            yield reached_from([body], neighbours)


def reached_from(starts: Iterable[int], onwards: dict[int, list[int]]) -> set[int]:
    """The starts, and all that `onwards` leads to from them. It uses up the entries it follows."""
    reached = list(starts)
    for body in reached:
        reached += onwards.pop(body, ())
    return set(reached)
