import random

from game.desktop.common.rect import Rect
from game.desktop.render.canvas import Canvas


def test_a_round_box_of_any_size_is_drawn():
    chance = random.Random(0)
    for _ in range(3000):
        canvas, side = Canvas(12, 12, scale=1), chance.uniform(1, 8)
        rect = Rect(chance.uniform(0, 2), chance.uniform(0, 2), side + chance.random(), side)
        canvas.box(rect, "#ffffff", chance.uniform(0, side), line_width=chance.choice([0, 0.5]))
        assert canvas.image.getbbox()
