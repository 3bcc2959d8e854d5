"""How finely the solver works, tick by tick. It depends on the bodies alone, never on the clock.

pybullet's contacts act like springs, whose stiffness grows with the iterations and with the square
of the steps. A tall stack on soft springs buckles, and a heap sinks into itself, so steps are fine
while bodies are in the balance or coming to rest, and coarse while they are plainly falling.
The constants' lengths are at a brick's scale.
"""

import math
import statistics
from collections.abc import Collection, Sequence
from typing import NamedTuple

from physics.body import Body
from physics.scale import ALIKE
from physics.shapes import Box
from physics.table_motion import AnyMotion
from physics.tolerances import BRICK_RADIUS_MM

# The share of any overlap that a step usually mends (Baumgarte), since a stack sinks without it.
MENDED = 0.1


class Effort(NamedTuple):
    steps: int  # In a tick, at the least.
    steps_for_stacks: int  # The most that a tall stack is given.
    work: int  # About so many steps times iterations times bodies.
    residual: float  # The solver stops once no speed changes by the root of this.
    mended: float = MENDED  # In each of the least steps. Finer ones mend less, down to the usual.
    is_routine: bool = True  # Whether several ticks may be played at once.


# Many bodies that are plainly falling, and many that are coming to rest.
_FALLING = Effort(steps=4, steps_for_stacks=8, work=2_000, residual=1e-2)
_CALM = Effort(steps=8, steps_for_stacks=8, work=4_000, residual=1e-4)
# Up to so many bodies in their skins converge with less, and are quicker to rise out of an overlap.
SMALL_FALL = 30
_SMALL_FALLING = Effort(steps=4, steps_for_stacks=8, work=2_000, residual=4e-2, mended=0.2)
_SMALL_CALM = Effort(steps=4, steps_for_stacks=8, work=4_000, residual=1e-4, mended=0.3)
# A tilt or a bump puts a whole tall stack in the balance at once, and the answer is worth a wait
# until most of what moves has come down. So many bodies cost little anyway.
_CAREFUL = Effort(steps=10, steps_for_stacks=50, work=10_000, residual=1e-8, is_routine=False)
FEW_BODIES = 3
# Each impact costs a rocking block about the energy of one step, and the more slender it is, the
# less it has to lose. So it gets this many steps for each time that its height holds its thickness.
_STEPS_FOR_SLENDERNESS, _MOST_SLENDERNESS = 20, 12
# A squatter body does not rock for long. One of a few may be of any shape, and is taken to be this.
_LEAST_SLENDERNESS, _SLENDERNESS_OF_A_FEW = 1.5, 2.0
# A body that leans by less has only come to rest on uneven ground.
_LEVEL_DEG = 0.3
# The most steps times bodies that rocking is worth: side by side, and in a stack, whose joints lose
# far more than the steps do.
_ROCKING_WORK, _STACKED_ROCKING_WORK = 600, 100
# A touching distance that is given in millimetres does not grow with the bodies, so those that are
# so many times a brick's size come to rest in steps that are up to so many times finer.
_LARGE, _FINEST = 10, 4
# The least and the most iterations of the solver in a step. The most is pybullet's own default.
_ITERATIONS = (8, 50)
# Friction starts from nothing in each step, and an iteration passes it on only a little way. So a
# shaken stack gets so many in a tick for each of its layers, however wide it is, or it would sway
# and fall early.
_ITERATIONS_FOR_A_LAYER = 50
# The first tick has no impulses to start from. Left unconverged, it would jolt a stack that is in
# the balance, and bring it down early. It gets so many times the iterations, and this residual.
_COLD_START, _COLD_RESIDUAL = 8, 1e-6
_STEPS_FOR_FAST_BODIES = 200

# How far a body travels in a tick: while it may still be part of a stack, and while it only rocks.
_POISED_MM, _ROCKING_MM = 0.6, 2.5
# What a falling body adds to its travel in each tick.
_GAINED_MM = 1.0
# A stack of this height needs one step in a tick, and taller ones more.
_LOW_STACK_MM = 32.0
# A brick's thickness. Layers count as up to so many times thinner.
_LAYER_MM, _MOST_THINNESS = 15.0, 10
# In one step a body may travel this share of its thickness plus the thinnest body's.
_STRIDE = 0.3
# pybullet drops a point of contact that has slid 2% of a body's radius. A body that is found one
# point in a step must keep several, or it chatters, sinks in and is braked too hard. So it slides
# this share of its radius in a step, as long as that takes no more steps times bodies than this.
_GLIDE, _GLIDING_WORK = 0.005, 200
# A sudden change of step would jolt the bodies, because the solver starts from its last impulses.
_EASING = 0.85


class StepSize:
    def __init__(
        self, bodies: Sequence[Body], disturbance: AnyMotion, loose_count: int, length_scale: float
    ) -> None:
        finer = min(max(1.0, math.sqrt(length_scale / _LARGE)), _FINEST)
        self._calm, self._small_calm = (
            calm._replace(steps=round(calm.steps * finer), work=round(calm.work * finer))
            for calm in (_CALM, _SMALL_CALM)
        )
        self.mended = MENDED
        self.is_routine = False  # Whether the fall is a plain one, in which nothing rocks.
        self.steps, self.iterations, self.residual = 1, _ITERATIONS[1], 0.0
        self.is_heap = False  # Whether most of the live bodies have come down.
        self.rocks_alone = False  # Whether one of a few bodies may be rocking, with no other live.
        self._scale, self.is_disturbed = length_scale, disturbance.disturbs
        self._is_shaken = disturbance.shakes  # Under a tilt alone, the verdict is that of statics.
        self._are_few = loose_count <= FEW_BODIES
        self._thicknesses_mm = [body.shape.thickness_mm for body in bodies]
        self.thinnest_mm = thinnest_mm = min(self._thicknesses_mm)
        self._strides_mm = [_STRIDE * (each_mm + thinnest_mm) for each_mm in self._thicknesses_mm]
        self._radii_mm = [body.radius_mm for body in bodies]
        # A body that is far larger than the scale is as calm when it goes so many times as fast.
        alike_mm = ALIKE * length_scale * BRICK_RADIUS_MM
        self.paces = [math.sqrt(max(1.0, each_mm / alike_mm)) for each_mm in self._radii_mm]
        # A body whose centre sinks below this has come down.
        self.down_mm = [body.centre_of_mass[2] - body.shape.thickness_mm / 2 for body in bodies]
        # A level piece that is only let go tips over, and does not rock.
        self._is_jolted = self.is_disturbed or any(body.is_thrown for body in bodies)
        self._slenderness = [
            _slenderness(body) if self._is_jolted or body.tilt_deg > _LEVEL_DEG else 0.0
            for body in bodies
        ]
        self._is_cold = False
        self.works_harder = False  # Whether each tick gets the work of the first.
        self.may_rock = True  # Whether this may be a fall in which a block rocks.

    def begin(self, released: Collection[int]) -> None:
        """Call it when pieces are released while none is live."""
        self._is_cold, self.is_routine = not self._are_few, False
        if not self._is_jolted:  # A piece that leans, but lay at rest, is no rocking block.
            self._slenderness = [each * (i in released) for i, each in enumerate(self._slenderness)]
            self.may_rock = self._are_few or any(self._slenderness)

    def adapt(
        self,
        live: list[int],
        heights_mm: list[float],
        travel_mm: list[float],
        most_travel_mm: float,
        chattering: set[int],
        ticks: int,
    ) -> None:
        """Suits the next ticks to each live body's height, and to its travel in the last.

        `most_travel_mm` is the greatest of those, each over its body's pace.
        The `chattering` bodies slide where pybullet finds one point of contact at a time.
        """
        glides = 0.0  # The steps that the fastest chattering body needs.
        strides = 0.0  # The steps that the fastest body needs, so as to pass through nothing.
        poised_mm: dict[int, float] = {}  # The heights of the bodies that may be part of a stack.
        fallen: list[int] = []
        slow_mm = _POISED_MM * self._scale
        gained_mm = (ticks - 1) * _GAINED_MM * self._scale
        for index, height_mm, each_mm in zip(live, heights_mm, travel_mm, strict=True):
            if each_mm + gained_mm > strides * self._strides_mm[index]:
                strides = (each_mm + gained_mm) / self._strides_mm[index]
            if index in chattering:
                glides = max(glides, each_mm / (_GLIDE * self._radii_mm[index]))
            if each_mm < slow_mm * self.paces[index]:
                poised_mm[index] = height_mm
            if height_mm < self.down_mm[index]:
                fallen.append(index)
        self.is_heap = 2 * len(fallen) > len(live)
        fastest_mm = most_travel_mm / self._scale
        may_rock = not fallen and fastest_mm < _ROCKING_MM
        self.rocks_alone = may_rock and self._are_few and len(live) == 1 and not chattering
        effort = (may_rock and self._rocking(live, heights_mm)) or self._effort(
            len(live), fastest_mm
        )
        is_swaying = self._is_shaken and not self.is_heap
        if is_swaying:
            heights = zip(live, heights_mm, strict=True)
            poised_mm = {index: mm for index, mm in heights if mm >= self.down_mm[index]}
        for_height, for_layers = self._for_stack(poised_mm, effort, is_swaying)
        for_gliding = min(glides, _GLIDING_WORK / len(live))
        wanted = max(effort.steps, for_height, for_gliding, min(strides, _STEPS_FOR_FAST_BODIES))
        self.steps = max(math.ceil(wanted), math.floor(self.steps * _EASING**ticks))
        least, most = _ITERATIONS
        in_a_tick = max(effort.work // len(live), for_layers)
        self.iterations = max(least, min(most, in_a_tick // self.steps))
        self.residual = effort.residual
        self.mended = max(MENDED, effort.mended * effort.steps / self.steps)
        self.is_routine = effort.is_routine
        if self._is_cold or self.works_harder:
            self._is_cold, self.residual = False, min(self.residual, _COLD_RESIDUAL)
            self.iterations *= _COLD_START

    def _for_stack(
        self, heights_mm: dict[int, float], effort: Effort, is_swaying: bool
    ) -> tuple[float, int]:
        """The steps and the iterations in a tick that a stack of these bodies needs.

        Layers that are thinner than the scale's are stepped as those of smaller bricks would be.
        """
        if not heights_mm:
            return 0.0, 0
        thicknesses_mm = [self._thicknesses_mm[index] for index in heights_mm]
        # Bodies at very different heights are no stack unless there are enough to fill the gap.
        stack_mm = min(max(heights_mm.values()) - min(heights_mm.values()), 2 * sum(thicknesses_mm))
        layer_mm = statistics.median_low(thicknesses_mm)
        thinness = min(max(1.0, _LAYER_MM * self._scale / layer_mm), _MOST_THINNESS)
        as_bricks_mm, quicker = thinness * stack_mm / self._scale, math.sqrt(thinness)
        steps = min(math.pow(as_bricks_mm / _LOW_STACK_MM, 1.5), effort.steps_for_stacks)
        if not is_swaying:
            return quicker * steps, 0
        iterations = _ITERATIONS_FOR_A_LAYER * (round(stack_mm / layer_mm) + 1)
        return quicker * max(steps, effort.steps), round(quicker * iterations)

    def _rocking(self, live: list[int], heights_mm: list[float]) -> Effort | None:
        """The effort for slow bodies, if one of them is slender enough to need more than usual."""
        least = _SLENDERNESS_OF_A_FEW if self._are_few else 0.0
        slenderness = max(least, *(self._slenderness[index] for index in live))
        is_stack = max(heights_mm) - min(heights_mm) > self._radii_mm[live[0]]
        work = _STACKED_ROCKING_WORK if is_stack else _ROCKING_WORK
        steps = min(round(_STEPS_FOR_SLENDERNESS * slenderness), work // len(live))
        return _CAREFUL._replace(steps=steps) if steps > _CAREFUL.steps else None

    def _effort(self, count: int, fastest_mm: float) -> Effort:
        if self._are_few or (self.is_disturbed and not self.is_heap):
            return _CAREFUL
        if count <= SMALL_FALL and not self.may_rock:
            return self._small_calm if fastest_mm < _POISED_MM else _SMALL_FALLING
        return self._calm if fastest_mm < _POISED_MM else _FALLING


def _slenderness(body: Body) -> float:
    """A body's height, as it stands, over its thickness. It is 0 for one too squat to rock."""
    (_, _, bottom_mm), _ = body.bounds
    if isinstance(body.shape, Box):
        # It falls back on the face that its plumb line passes through.
        sides = zip(body.rows[2], body.shape.size_mm, strict=True)
        _, height_mm = max((abs(rise) / side_mm, side_mm) for rise, side_mm in sides)
        if height_mm < _LEAST_SLENDERNESS * body.shape.thickness_mm:
            return 0.0
    ratio = 2 * (body.centre_of_mass[2] - bottom_mm) / body.shape.thickness_mm
    return min(ratio, _MOST_SLENDERNESS) if ratio >= _LEAST_SLENDERNESS else 0.0
