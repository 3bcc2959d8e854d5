"""Barrels as small integers. A barrel's `kind` is its index in `BARRELS`.

The accessors are tables, because the search uses them in its innermost loops.
"""

import operator

from game.pipeline.bots.model.caches import cached
from game.pipeline.oil import COLOURS, CRUDE, GRADES, HIGH, barrel_of

BARRELS = tuple(barrel_of(colour, grade) for colour in COLOURS for grade in GRADES)
KIND_OF = {barrel: kind for kind, barrel in enumerate(BARRELS)}
# `KIND[colour][grade]`, where a colour is its `Colour.number`.
KIND = tuple(tuple(KIND_OF[barrel_of(colour, grade)] for grade in GRADES) for colour in COLOURS)
COLOUR_OF = tuple(barrel.colour.number for barrel in BARRELS)
GRADE_OF = tuple(barrel.grade for barrel in BARRELS)
_IS_REFINED = tuple(grade != CRUDE for grade in GRADE_OF)

Oil = tuple[int, ...]  # How many barrels of each kind.
NO_OIL = (0,) * len(BARRELS)
# `oil[OF_GRADE[grade]]` is a count for each colour, and `oil[OF_COLOUR[colour]]` for each grade.
OF_GRADE = tuple(slice(grade, None, len(GRADES)) for grade in GRADES)
OF_COLOUR = tuple(slice(kinds[0], kinds[HIGH] + 1) for kinds in KIND)


@cached
def refined_of(oil: Oil) -> Oil:
    """The oil without its crude."""
    return tuple(map(operator.mul, oil, _IS_REFINED))


def by_grade(oil: Oil) -> tuple[int, int, int, int]:
    """How many barrels there are of each grade."""
    # Named as the barrels are. This is ten times quicker than summing slices.
    t0, t1, t2, t3, o0, o1, o2, o3, s0, s1, s2, s3 = oil
    return t0 + o0 + s0, t1 + o1 + s1, t2 + o2 + s2, t3 + o3 + s3


def by_colour_of(oil: Oil) -> tuple[int, int, int]:
    """How many barrels there are of each colour."""
    t0, t1, t2, t3, o0, o1, o2, o3, s0, s1, s2, s3 = oil
    return t0 + t1 + t2 + t3, o0 + o1 + o2 + o3, s0 + s1 + s2 + s3


def room_in(oil: Oil, tanks: tuple[int, ...], barrels_per_tank: int) -> list[int]:
    """How many more barrels of each grade the tanks can hold."""
    (crude, low, mid, high), size = by_grade(oil), barrels_per_tank
    for_crude, for_low, for_mid, for_high = tanks
    return [
        for_crude * size - crude,
        for_low * size - low,
        for_mid * size - mid,
        for_high * size - high,
    ]


def pick_barrel(oil: list[int], asked: int) -> int | None:
    """Takes the lowest grade that will do for `asked` out of `oil`, and gives its kind."""
    for kind in KIND[COLOUR_OF[asked]][GRADE_OF[asked] :]:
        if oil[kind]:
            oil[kind] -= 1
            return kind
    return None
