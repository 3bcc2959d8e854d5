"""How finely the solver works, tick by tick. It depends on the bodies alone, never on the clock.

pybullet's contacts act like springs, whose stiffness grows with the iterations and with the square
of the steps. A tall stack on soft springs buckles, so steps are fine while one is still in the
balance, and coarse once it is plainly falling or lies in a heap. Lengths are at a brick's scale.
"""

import math
from typing import Any

from physics.vectors import Array

X: dict[str, Any] = dict(  # noqa: C408
    few=10, many=5, effort=3000, lo=10, hi=50, tall=12, res=0, split=0, warm=0.95, erp=0.1, fewn=3
)
_LOW_STACK_MM = 150.0
_STEPS_FOR_SHOVED_STACKS = 50
_STEPS_FOR_FAST_BODIES = 200
# Bodies that travel less than this in a tick may still be part of a stack.
_POISED_MM = 0.6
# In one step nothing may travel further than this share of the thinnest body.
_STRIDE = 0.4
# A sudden change of step would jolt the bodies, because the solver starts from its last impulses.
_EASING = 0.85


class StepSize:
    def __init__(self, thicknesses_mm: Array, is_shoved: bool) -> None:
        self.steps = 1
        self.iterations = X["hi"]
        self._thicknesses_mm = thicknesses_mm
        self._stride_mm = _STRIDE * float(thicknesses_mm.min())
        self._is_shoved = is_shoved

    def adapt(self, live: list[int], heights_mm: list[float], travel_mm: list[float]) -> None:
        """Takes each live body's height, and its travel in the last tick."""
        poised = [place for place, each_mm in enumerate(travel_mm) if each_mm < _POISED_MM]
        wanted = max(
            X["few"] if len(live) <= X["fewn"] or self._is_shoved else X["many"],
            min(max(travel_mm) / self._stride_mm, _STEPS_FOR_FAST_BODIES),
        )
        if len(poised) > 1:
            # Bodies at very different heights are no stack unless there are enough to fill the gap.
            filled_mm = 2 * self._thicknesses_mm[[live[place] for place in poised]].sum()
            heights = [heights_mm[place] for place in poised]
            stack_mm = min(max(heights) - min(heights), filled_mm)
            wanted = max(
                wanted,
                min(
                    10 * (stack_mm / _LOW_STACK_MM) ** 1.5,
                    _STEPS_FOR_SHOVED_STACKS if self._is_shoved else X["tall"],
                ),
            )
        self.steps = max(math.ceil(wanted), math.floor(self.steps * _EASING))
        effort = 10000 if self._is_shoved else X["effort"]
        self.iterations = max(X["lo"], min(X["hi"], effort // (self.steps * len(live))))
