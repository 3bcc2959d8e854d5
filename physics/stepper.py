"""Advances the bodies of one world: moves the table, steps the live bodies, and looks for rest."""

import math
from collections.abc import Collection
from functools import partial
from itertools import combinations

from physics.balance import Balance
from physics.damping import Damping
from physics.held import HeldBodies
from physics.load_paths import Load
from physics.places import Places
from physics.rest import RestFinder
from physics.sleep import Sleepers
from physics.table_motion import AnyMotion, Shaking
from physics.vectors import DOWN, Array, Vector
from physics.world import World

# The held bodies are judged at the two extremes of a tick's gravity. Those are sought this share of
# the tick inside its ends, and at up to so many of a record's samples between them.
_INSIDE, _SAMPLES_JUDGED = 0.05, 8
# A record of shaking gets a step for each of its samples, up to this many in a tick.
_MOST_SAMPLES = 100
# While all is held, shaking is first judged so many ticks at a time.
_LULL_TICKS = 30


class Stepper:
    def __init__(self, world: World, balance: Balance, disturbance: AnyMotion) -> None:
        self.world, self._disturbance, self._scale = world, disturbance, world.scale
        self.balance = balance  # Of all the bodies, as they began.
        self.disturbed_until_s = disturbance.duration_s(world.scale)
        self.places = Places(balance.bodies, world)
        self.damping = Damping(world, self.places, self.disturbed_until_s)
        self._held = HeldBodies(balance, isinstance(disturbance, Shaking))
        self._sleepers = Sleepers(world, self.places.rows, [body.mass_g for body in balance.bodies])
        self._rest = RestFinder(world, self._held, self.places, self._sleepers)
        self._was_steady = True  # Whether gravity has stayed the same since the last look.
        self._looked_until_s, self._is_lull = 0.0, False  # The stretch that the next ticks are in.

    def let_go(self, pieces: Collection[int]) -> None:
        """Makes these pieces live, whatever statics says, and all that needs them."""
        self.world.release(self._held.let_go(pieces))

    def advance(self, start_s: float, most_ticks: int, is_filmed: bool) -> tuple[int, list[Array]]:
        """Plays a tick, or several on a still table, and says how many.

        If they are filmed, it also gives the poses before them and after each step.
        """
        world = self.world
        is_disturbed = start_s < self.disturbed_until_s + world.tick_s
        if is_disturbed and not self._is_in_a_lull(start_s):
            gravities = self._extreme_gravities(start_s)
            if gravities != [self._held.gravity]:
                self._was_steady = False
                self._rest.start_again()
            world.release(self._held.under(gravities))
        if not world.live:
            return 1, [world.poses] * 2
        passed = self._step_live_bodies(start_s, 1 if is_disturbed else most_ticks, is_filmed)
        return world.ticks, passed

    def hold_if_stopped(self) -> bool:
        """Holds the live bodies as soon as all have stopped. Says whether all could be held."""
        return self._rest.hold_if_stopped()

    def look(self, time_s: float, passed: Array) -> bool:
        """Brakes and holds, given the poses since the last look. Says whether the fall is over."""
        was_steady, self._was_steady = self._was_steady, True
        is_table_still = time_s > self.disturbed_until_s
        self.damping.update(time_s, passed)
        self._rest.hold_the_slow(passed, self.damping.is_on, not was_steady, is_table_still)
        # Under a steady tilt too, what has stopped and cannot stand is sent on.
        return (is_table_still or was_steady) and self._rest.is_at_rest() and is_table_still

    def _is_in_a_lull(self, start_s: float) -> bool:
        """Whether all is held, in a stretch of shaking that cannot move anything."""
        shaking, tick_s = self._disturbance, self.world.tick_s
        if self.world.live or not isinstance(shaking, Shaking) or not start_s:
            return False
        if start_s >= self._looked_until_s:
            end_s = start_s + _LULL_TICKS * tick_s
            self._looked_until_s = end_s - tick_s / 2
            self._is_lull = end_s < self.disturbed_until_s and self._held.have_borne(
                shaking.gravities_during(start_s, end_s, self._scale)
            )
        return self._is_lull

    def _step_live_bodies(self, start_s: float, most_ticks: int, is_filmed: bool) -> list[Array]:
        world, passed = self.world, list[Array]()
        note = (lambda: passed.append(world.poses)) if is_filmed else None
        samples = 0
        if start_s < self.disturbed_until_s:
            samples = min(math.ceil(world.tick_s / self._disturbance.finest_s), _MOST_SAMPLES)
        while True:
            passed[:] = [world.poses]
            # What only leans on a heap is left to the next proof, or it would dig the heap up.
            unheeded = self._held.heap if world.is_calm else ()
            gravities = partial(self._gravities, start_s)
            blows = world.advance(gravities, samples, most_ticks, note, unheeded)
            if not any(map(self._replays_after, filter(None, blows))):
                self._sleepers.wake_if_left()
                return passed

    def _replays_after(self, blows: dict[int, Load]) -> bool:
        """A held body takes a blow like a wall. If it should have yielded, time is turned back."""
        world, sleepers = self.world, self._sleepers
        if sleepers.pieces:
            if sleepers.are_struck(blows):
                world.rewind()
                sleepers.wake()
                return True
            blows = {leader: blows[leader] for leader in blows if leader not in sleepers.pieces}
        if giving_way := self._held.struck(blows):
            world.rewind()
            world.release(giving_way)
        return bool(giving_way)

    def _gravities(self, start_s: float, steps: int) -> list[Vector]:
        """The gravity that is felt on the table in the middle of each step of a tick."""
        if start_s >= self.disturbed_until_s:
            return [DOWN] * steps
        step_s, gravity_at = self.world.tick_s / steps, self._disturbance.gravity_at
        return [gravity_at(start_s + (step + 0.5) * step_s, self._scale) for step in range(steps)]

    def _extreme_gravities(self, start_s: float) -> list[Vector]:
        """The two gravities of a tick that differ most, or its only one."""
        tick_s, sample_s = self.world.tick_s, self._disturbance.finest_s
        first_s, last_s = start_s + _INSIDE * tick_s, start_s + (1 - _INSIDE) * tick_s
        samples = range(math.floor(first_s / sample_s) + 1, math.ceil(last_s / sample_s))
        judged = samples[:: 1 + len(samples) // (_SAMPLES_JUDGED + 1)]
        times_s = [first_s, last_s, *(sample * sample_s for sample in judged)]
        gravities = [self._disturbance.gravity_at(time_s, self._scale) for time_s in times_s]
        return sorted(set(max(combinations(gravities, 2), key=lambda pair: math.dist(*pair))))
