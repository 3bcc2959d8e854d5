"""Solves the linear systems of bodies that are joined in pairs: six unknowns for each body."""

import numpy as np

from physics.vectors import Array, Indexes

# Up to here a dense solver is as quick, and saves importing scipy.
_MOST_BODIES_DENSE = 40
_SIX = np.arange(6)


class BlockSolver:
    def __init__(self, pairs: Indexes, count: int) -> None:
        """`pairs` has the two bodies of each joint. The number `count` is one that cannot move."""
        self._size = size = 6 * count
        unknowns = (6 * pairs[:, :, None] + _SIX).reshape(-1, 12)
        rows, columns = unknowns[:, :, None], unknowns[:, None, :]
        # What belongs to the unmoving body is summed into a spare last cell.
        cells = np.where((rows < size) & (columns < size), columns * size + rows, size**2).ravel()
        cells = np.concatenate([cells, np.arange(size) * (size + 1), [size**2]])
        self._is_dense = count <= _MOST_BODIES_DENSE
        if self._is_dense:
            self._cells = cells
        else:
            used, self._cells = np.unique(cells, return_inverse=True)
            columns, self._rows = np.divmod(used[:-1], size)
            self._starts = np.searchsorted(columns, np.arange(size + 1))

    def solve(self, blocks: Array, diagonal: Array, loads: Array) -> Array:
        """`blocks` has 12 by 12 numbers for each joint, and `diagonal` one for each body."""
        entries = np.concatenate([blocks.ravel(), np.repeat(diagonal, 6), [0.0]])
        values = np.bincount(self._cells, entries)[:-1]
        if self._is_dense:
            matrix = values.reshape(self._size, -1).T
            return np.asarray(np.linalg.solve(matrix, loads.ravel()), float).reshape(-1, 6)
        from scipy.sparse import csc_array
        from scipy.sparse.linalg import splu

        sparse = csc_array((values, self._rows, self._starts), (self._size, self._size))
        try:
            factors = splu(sparse, "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True})
        except RuntimeError as error:
            raise np.linalg.LinAlgError(error) from error
        motion: Array = factors.solve(loads.ravel()).reshape(-1, 6)
        return motion
