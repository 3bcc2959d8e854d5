"""Statics keeps its linear algebra on one thread, and leaves the program's own setting alone."""

import numpy as np
import pytest
from scipy.linalg import lapack
from threadpoolctl import threadpool_info, threadpool_limits

from game import lab


def threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.mark.parametrize(
    ("voussoirs", "module", "solver"), [(23, np.linalg, "solve"), (47, lapack, "dgbtrf")]
)
def test_an_arch_is_solved_on_one_thread(voussoirs, module, solver, monkeypatch):
    seen, solve = set(), getattr(module, solver)

    def watched(matrix, *arguments, **options):
        if matrix.shape[-1] == 6 * voussoirs:
            seen.update(threads())
        return solve(matrix, *arguments, **options)

    monkeypatch.setattr(module, solver, watched)
    with threadpool_limits(2, "blas"):
        own = threads()
        assert lab.judge(lab.generate("arch", voussoirs=voussoirs), quick=True).verdict == "stands"
        assert threads() == own
    # Apple's Accelerate, which has no such threads, is not listed.
    assert seen == {1 for _ in own}
