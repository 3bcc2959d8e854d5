"""The short cuts of the search for legal places change none of its answers."""

import random
from collections import Counter

import pytest

from game.blocks.placement import HeldShape
from game.tummple import grid
from tests.tummple.table import Table, config_with, upright, wide


def test_a_face_that_was_full_is_searched_again_once_what_filled_it_has_gone():
    config = config_with(base={"size_mm": [70, 12, 10]})  # One brick hides the whole of it.
    for cover, has_room in ((wide(0, 0, 10), False), (wide(30, 0, 10), True)) * 2:
        places = grid.candidates(Table(cover, config=config).structure, HeldShape.WHITE)
        assert any(place.height_mm == 10 for place in places) == has_room


@pytest.mark.parametrize("most", [16, 4])
def test_the_random_bot_draws_each_candidate_as_often_as_another(most, monkeypatch):
    monkeypatch.setattr(grid, "MOST_CANDIDATES_PER_SHAPE", most)
    tower = Table(upright(-45, 0, 10), wide(20, 30, 10)).structure
    shapes = (HeldShape.WIDE, HeldShape.YELLOW)
    listed = {place for shape in shapes for place in grid.candidates(tower, shape)}
    chance, each = random.Random(1), 25
    drawn = Counter(grid.random_candidate(tower, shapes, chance) for _ in range(each * len(listed)))
    assert set(drawn) == listed
    assert all(each / 2 < count < 2 * each for count in drawn.values())
