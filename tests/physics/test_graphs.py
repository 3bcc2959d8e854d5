"""The shared walks, against SciPy's."""

import random

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, connected_components

from physics.graphs import connected_sets, reached_from


def test_the_walks_agree_with_scipys_and_pass_through_no_body_that_is_left_out():
    chance = random.Random(1)
    for _ in range(50):
        pairs = [(chance.randrange(15), chance.randrange(15)) for _ in range(14)]
        links = np.zeros((15, 15))
        links[tuple(np.transpose(pairs))] = 1
        count, labels = connected_components(links[:12, :12], directed=False)
        expected = [set(np.flatnonzero(labels == label)) for label in range(count)]
        assert list(connected_sets(range(12), pairs)) == expected
        onwards = {body: np.flatnonzero(row).tolist() for body, row in enumerate(links)}
        assert reached_from([0], onwards) == set(breadth_first_order(links, 0)[0])
