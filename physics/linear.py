"""Solves the linear systems of bodies that are joined in pairs: six unknowns for each body."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from physics.vectors import Array, Indexes

# Up to here a dense solver is as quick, and saves importing scipy.
_MOST_BODIES_DENSE = 30
# Up to so many bodies from the diagonal, a band solver beats a sparse one.
_WIDEST_BAND = 32
# The band's rows are scaled over so many powers of two. Floating point has about 2,000.
_RANGE_OF_SCALES = 1400
_SIX = np.arange(6)

# Gives the motion under some loads. Both have a row for each body.
Solve = Callable[[Array], Array]


class _Layout(Protocol):
    """Where a matrix keeps each entry, and how it is factorised."""

    cells: Indexes
    length: int

    def factorised(self, values: Array) -> Solve: ...


class BlockSolver:
    """Solves by LU decomposition, dense, banded or sparse: whichever suits the bodies' graph."""

    def __init__(self, pairs: Indexes, count: int) -> None:
        """`pairs` has the two bodies of each block. One on the base is named twice."""
        self.unknowns = (6 * pairs[:, :, None] + _SIX).reshape(-1, 12)  # Of each block.
        size, diagonal = 6 * count, np.arange(6 * count)
        rows = np.concatenate([self.unknowns.repeat(12), diagonal])
        columns = np.concatenate([self.unknowns.repeat(12, axis=0).ravel(), diagonal])
        self._layout: _Layout
        self._row_scales: Array | None = None
        if count <= _MOST_BODIES_DENSE:
            self._layout = _Dense(rows, columns, size)
        elif (places := _narrow_order(pairs, count)) is not None:
            self._layout = band = _Band(rows, columns, places)
            self._row_scales = band.row_scales
        else:
            self._layout = _Sparse(rows, columns, size)
        self._cells = self._layout.cells[:-size]
        self._diagonal_cells = self._layout.cells[-size:]

    def factorised(self, blocks: Array, diagonal: Array) -> Solve:
        """`blocks` has 12 by 12 numbers for each pair, and `diagonal` one for each body.

        The blocks are overwritten. A singular matrix raises `LinAlgError`, now or when it is used.
        """
        diagonal = diagonal.repeat(6)
        if self._row_scales is not None:
            blocks *= self._row_scales.take(self.unknowns)[:, :, None]
            diagonal *= self._row_scales
        values = np.asarray(np.bincount(self._cells, blocks.ravel(), self._layout.length), float)
        values[self._diagonal_cells] += diagonal
        return self._layout.factorised(values)


class _Dense:
    """Column by column, as LAPACK takes it."""

    def __init__(self, rows: Indexes, columns: Indexes, size: int) -> None:
        self.cells, self.length, self._size = columns * size + rows, size**2, size

    def factorised(self, values: Array) -> Solve:
        matrix = values.reshape(self._size, -1).T
        return lambda loads: np.asarray(np.linalg.solve(matrix, loads.ravel())).reshape(-1, 6)


class _Band:
    """LAPACK's band storage, which has spare rows on top for pivoting.

    Being nearly symmetric, the matrix seldom needs that, and each swap of rows widens the band. So
    each row is scaled to a little less than the one above, which makes LAPACK keep their order.
    """

    def __init__(self, rows: Indexes, columns: Indexes, places: Indexes) -> None:
        """`places` has each body's place in the band."""
        self._places, self._order = places, np.argsort(places)
        unknowns = (6 * places[:, None] + _SIX).ravel()
        offsets = unknowns[rows] - unknowns[columns]
        self._width = int(offsets.max())
        height = 3 * self._width + 1
        self.cells = unknowns[columns] * height + 2 * self._width + offsets
        self.length = len(unknowns) * height
        halvings = min(_RANGE_OF_SCALES / len(unknowns), 1.0)
        self.row_scales = 0.5 ** (halvings * (unknowns - len(unknowns) / 2))

    def factorised(self, values: Array) -> Solve:
        from scipy.linalg.lapack import dgbtrf, dgbtrs

        width, band = self._width, values.reshape(6 * len(self._places), -1)
        factors, pivots, problem = dgbtrf(band.T, width, width, overwrite_ab=True)
        if problem:
            raise np.linalg.LinAlgError

        def solve(loads: Array) -> Array:
            scaled = (loads * self.row_scales.reshape(-1, 6))[self._order].ravel()
            motion, _ = dgbtrs(factors, width, width, scaled, pivots)
            return np.asarray(motion.reshape(-1, 6)[self._places], float)

        return solve


class _Sparse:
    """Compressed columns for SuperLU. Being nearly symmetric, it pivots on the diagonal."""

    def __init__(self, rows: Indexes, columns: Indexes, size: int) -> None:
        used, self.cells = np.unique(columns * size + rows, return_inverse=True)
        self.length, self._rows, self._size = len(used), used % size, size
        self._starts = np.searchsorted(used, size * np.arange(size + 1))

    def factorised(self, values: Array) -> Solve:
        from scipy.sparse import csc_array
        from scipy.sparse.linalg import splu

        matrix = csc_array((values, self._rows, self._starts), (self._size, self._size))
        try:
            factors = splu(matrix, "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True})
        except RuntimeError as error:
            raise np.linalg.LinAlgError from error
        return lambda loads: np.asarray(factors.solve(loads.ravel()), float).reshape(-1, 6)


def _narrow_order(pairs: Indexes, count: int) -> Indexes | None:
    """Each body's place in an order that keeps neighbours close. None if the band is still wide.

    Reverse Cuthill-McKee spreads from one corner, so it crosses bonded masonry on a slant. Going
    up course by course from one footing is often a third narrower.
    """
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

    is_on_base = pairs[:, 0] == pairs[:, 1]
    ones, others = pairs[~is_on_base].T
    graph = csr_matrix((np.ones(len(ones)), (ones, others)), (count, count))
    graph += graph.T
    orders = [reverse_cuthill_mckee(graph, symmetric_mode=True)]
    feet = np.unique(pairs[is_on_base, 0])
    _, footings = connected_components(graph[feet][:, feet])
    feet = feet[footings == np.bincount(footings).argmax()]
    by_courses = feet[reverse_cuthill_mckee(graph[feet][:, feet], symmetric_mode=True)].tolist()
    neighbours = graph.tolil().rows
    _add_courses(by_courses, neighbours)
    if len(by_courses) == count:
        orders.append(np.array(by_courses))

    def width(places: Indexes) -> int:
        return int(np.abs(places[ones] - places[others]).max(initial=0))

    places = min(map(np.argsort, orders), key=width)
    return places if width(places) <= _WIDEST_BAND else None


def _add_courses(order: list[int], neighbours: list[list[int]]) -> None:
    """Breadth first. Each course is sorted by the places of its neighbours in the last."""
    start, placed = 0, set(order)
    while start < len(order):
        beneath: dict[int, list[int]] = {}
        for place in range(start, start := len(order)):
            for body in neighbours[order[place]]:
                if body not in placed:
                    beneath.setdefault(body, []).append(place)
        order += sorted(beneath, key=beneath.__getitem__)
        placed.update(beneath)
