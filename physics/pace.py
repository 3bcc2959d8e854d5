"""How finely the solver works, tick by tick. It depends on the bodies alone, never on the clock.

pybullet's contacts act like springs, whose stiffness grows with the iterations and with the square
of the steps. A tall stack on soft springs buckles, so steps are fine while one is still in the
balance, and coarse once it is plainly falling or lies in a heap.
"""

import math

import numpy as np

from physics.vectors import Array

_USUAL_STEPS = 10
# A collapse must compute faster than it plays. A shove puts a whole tall stack in the balance at
# once, and there the answer is worth a wait.
_STEPS_FOR_TALL_STACKS = 16
_STEPS_FOR_SHOVED_STACKS = 50
_STEPS_FOR_FAST_BODIES = 200
# The usual steps are stiff enough for a stack of this height.
_LOW_STACK_MM = 150.0
# Bodies that travel less than this in a tick may still be part of a stack.
_POISED_MM = 0.6
# In one step nothing may travel further than this share of the thinnest body.
_STRIDE = 0.25
# A sudden change of step would jolt the bodies, because the solver starts from its last impulses.
_EASING = 0.85
# A tick gets about this many steps times iterations times bodies, within these iterations.
_EFFORT = 10_000
_ITERATIONS = (12, 100)


class Pace:
    def __init__(self, thicknesses_mm: Array, is_shoved: bool) -> None:
        self.steps = _USUAL_STEPS
        self.iterations = _ITERATIONS[1]
        self._thicknesses_mm = thicknesses_mm
        self._finest = _STEPS_FOR_SHOVED_STACKS if is_shoved else _STEPS_FOR_TALL_STACKS

    def adapt(self, live: list[int], heights_mm: Array, travel_mm: Array) -> None:
        """Takes every body's height, and its travel in the last tick."""
        if not live:
            return
        poised = [index for index in live if travel_mm[index] < _POISED_MM]
        # Bodies at very different heights are no stack unless there are enough to fill the gap.
        filled_mm = 2 * self._thicknesses_mm[poised].sum()
        stack_mm = min(np.ptp(heights_mm[poised]), filled_mm) if poised else 0.0
        for_height = min(_USUAL_STEPS * (stack_mm / _LOW_STACK_MM) ** 1.5, self._finest)
        strides = travel_mm[live].max() / (_STRIDE * self._thicknesses_mm.min())
        for_speed = min(strides, _STEPS_FOR_FAST_BODIES)
        wanted = max(_USUAL_STEPS, for_height, for_speed)
        self.steps = max(math.ceil(wanted), math.floor(self.steps * _EASING))
        least, most = _ITERATIONS
        self.iterations = max(least, min(most, _EFFORT // (self.steps * len(live))))
