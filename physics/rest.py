"""Finds the end of a fall. A body is at rest when it has stopped and statics proves it can stand.

Lengths and times here are for bricks, and are multiplied by the structure's `Scale`.
"""

import math
from collections import deque

import numpy as np

from physics.bullet_units import TICK_S
from physics.diagnosis import collapse_motion
from physics.equilibrium import Proof
from physics.graphs import connected_sets
from physics.held import HeldBodies
from physics.places import Places
from physics.sleep import Sleepers
from physics.statics import balance_of
from physics.step_size import FEW_BODIES
from physics.vectors import Array
from physics.world import World

TICKS_PER_LOOK = 10

# A rocking body is still for an instant at each end of its swing, so one slow tick proves nothing.
_TICKS_TO_STOP = 3
# A tall stack can tremble for ever on pybullet's soft contacts. Once it is damped, so many times
# the speed of rest count as slow.
_TREMBLING = 3
# A large heap never stops trembling, but so many times that speed are lost within a hair's breadth.
_CREEPING = 10
# More pieces than this that only creep for so many looks are not rocking, and may be held.
_MASONRY, _LOOKS_TO_SWAY = 60, 2
# While others still move, slow bodies are worth a proof only if one lies this high, where it could
# be worked loose, or if they are so many that stepping them costs more.
_HIGH_MM, _MANY_BODIES = 60.0, 12
# A calm heap is offered to statics whole, once no more than this share of it does more than creep.
# Those few would stop within half a millimetre if they can stand, and others lean on them.
_STILL_MOVING = 0.1
# But one that has gone this far since the last look may have only just landed, and be sunk in.
_LANDING_MM = 6.0
# A heap that could not be proved creeps on, so it is tried again after so many looks.
_LOOKS_TO_RETRY = 3
# The most looks of a fall at which holding is put off, while a piece rises out of an overlap.
_MOST_RISING_LOOKS = 10
# A body that has slid to a stop has no friction to spare, so statics may not prove its rest. It
# slides on with this share of its friction, and so on, up to so many times.
_LOOSENING, _MOST_LOOSENINGS = 0.94, 4
# What statics says must fall is nudged that way, twice as far each time. The first nudge is too
# small to count as a move, but many times what a body sinks into its support.
_FIRST_NUDGE_MM, _LONGEST_NUDGE_MM = 0.04, 0.64
# Each sideways nudge is turned from the last by the golden angle, so that none is repeated.
_GOLDEN_ANGLE = 2.4


class RestFinder:
    def __init__(self, world: World, held: HeldBodies, places: Places, sleepers: Sleepers) -> None:
        self._world, self._held, self._places, self._sleepers = world, held, places, sleepers
        self._settings = settings = held.balance.settings
        self._rest_mm_s = settings.rest_speed_mm_s * world.scale.length
        looks = max(1, round(settings.rest_s / (TICKS_PER_LOOK * TICK_S)))
        # The poses at each look of the last `rest_s`.
        self._looks = deque([world.poses], maxlen=looks + 1)
        # The poses since anything last moved fast. Empty once statics has been asked about them.
        self._stillness: list[Array] = []
        # Slow pieces whose rest could not be proved. It is tried again when others join them.
        self._unproved: set[int] = set()
        self._unproved_looks = 0  # Since statics was last asked about them.
        self._loosenings = self._rising_looks = 0
        self._was_rising = False  # At the last look.
        self._creeping_looks = 0  # In a row, at which all of a crowd only crept.
        self._stalled_looks = 0  # In a row, at which all was slow and something unproved.

    def start_again(self) -> None:
        """Forgets how long all has been still, and what could not be proved."""
        self._looks = deque([self._looks[-1]], self._looks.maxlen)
        self._unproved = set()

    def hold_if_stopped(self) -> bool:
        """Holds the live bodies as soon as all have stopped. Says whether all could be held."""
        world = self._world
        if self._settings.bullet_only or not world.live:
            return False
        slow_mm = self._rest_mm_s * TICK_S
        if world.travel_mm >= slow_mm:
            self._stillness = [world.poses]
        elif self._stillness:
            self._stillness += [world.poses] * world.ticks
        if len(self._stillness) <= _TICKS_TO_STOP:
            return False
        poses, self._stillness = np.array(self._stillness), []
        if self._places.rows.apart(poses, poses[0]).max() >= slow_mm * (len(poses) - 1):
            self._stillness = [world.poses]  # One of them is turning on the spot.
            return False
        self._hold_what_stands(set(world.live))
        return not world.live

    def hold_the_slow(
        self, passed: Array, is_damped: bool, is_shaken: bool, may_sleep: bool
    ) -> None:
        """Holds what has stopped and can stand, given the poses of each tick since the last look.

        This keeps the solver's noise from slowly working a delicate tower loose.
        """
        world = self._world
        swing_mm = self._places.rows.apart(passed, self._looks[-1]).max(axis=0)
        self._looks.append(world.poses)
        if self._settings.bullet_only:
            return
        slow_mm_s = self._rest_mm_s * (_TREMBLING if is_damped else 1)
        is_slow = swing_mm < slow_mm_s * TICKS_PER_LOOK * TICK_S
        if world.is_calm:
            self._sleepers.wake()
        stopped = {piece for piece in world.live if is_slow[piece]}
        touching = world.touching() if stopped and stopped != world.live else set()
        slow = self._undisturbed(stopped, touching)
        self._stalled_looks = self._stalled_looks + 1 if slow == world.live else 0
        if self._is_rising():
            return
        if world.is_calm and len(world.live) > FEW_BODIES:
            slow |= self._creeping(swing_mm, is_shaken)
        else:
            self._creeping_looks = 0
        if not self._is_worth_a_proof(slow):
            if may_sleep and not world.is_calm:
                self._sleepers.add(stopped, touching)
            return
        self._unproved_looks += 1
        has_crept = self._unproved_looks >= _LOOKS_TO_RETRY and len(slow) > _MANY_BODIES
        if has_crept or not slow <= self._unproved:
            self._unproved_looks = 0
            slow -= self._hold_what_stands(slow)
        self._unproved = slow

    def is_at_rest(self) -> bool:
        """Whether the fall is over. Bodies that have stopped but cannot stand are sent on."""
        if not self._world.live:
            return True
        if self._stalled_looks == 1 and self._must_fall():
            self._nudge()
        if len(self._looks) != self._looks.maxlen:
            return False
        strayed_mm = self._places.rows.apart(np.array(self._looks), self._world.poses).max()
        if strayed_mm >= self._rest_mm_s * self._settings.rest_s:
            return False
        return self._settings.bullet_only or not self._send_on()

    def _send_on(self) -> bool:
        """Shakes the live bodies out of a rest that is not proved, unless it may well be true."""
        must_fall = self._must_fall()
        _, moved = self._places.bodies_now()
        # An undecided proof is no reason to move what has not moved, nor to go on for ever.
        is_hopeless = self._loosenings >= _MOST_LOOSENINGS or self._world.live.isdisjoint(moved)
        if is_hopeless and not must_fall:
            return False
        self._loosenings += 1
        self.start_again()
        if must_fall:
            self._nudge()
        else:
            self._loosen()
        return True

    def _must_fall(self) -> bool:
        bodies, _ = self._places.bodies_now()
        return balance_of(bodies, self._settings).prove(self._held.gravity) is Proof.FALLS

    def _nudge(self) -> None:
        """Starts the bodies on the way that statics says they fall, and in the end sideways too.

        pybullet can hold a body on a contact that is not there. It keeps one that has slid off an
        edge, and between two boxes that lie flat it can put one where two edges would cross if they
        were longer. Such a contact is not found again once the body has begun to tip.
        """
        bodies, _ = self._places.bodies_now()
        if (motion := collapse_motion(bodies, self._settings, self._held.gravity)) is not None:
            if self._loosenings > _MOST_LOOSENINGS:
                heading = _GOLDEN_ANGLE * self._loosenings
                motion[motion.any(axis=1), :2] += (math.cos(heading), math.sin(heading))
            nudge_mm = min(_FIRST_NUDGE_MM * 2**self._loosenings, _LONGEST_NUDGE_MM)
            self._world.nudge(motion * nudge_mm * self._world.scale.length)
        self._loosen()

    def _loosen(self) -> None:
        self._world.loosen(_LOOSENING ** min(self._loosenings, _MOST_LOOSENINGS))

    def _hold_what_stands(self, slow: set[int]) -> set[int]:
        slow = slow | self._sleepers.wake()
        bodies, _ = self._places.bodies_now()
        world, before = self._world, self._held.pieces
        self._held.take_back(bodies, slow, world.live - slow, world.fallen())
        world.hold(taken := self._held.pieces - before)
        world.release(before - self._held.pieces)
        return taken

    def _is_rising(self) -> bool:
        """Whether a calm piece is sunk too deep to be held, and is given time to rise out."""
        world = self._world
        may_wait = self._rising_looks < _MOST_RISING_LOOKS and world.is_calm
        is_rising = may_wait and world.is_sunk()
        world.work_harder(is_rising and self._was_rising)
        self._was_rising = is_rising
        self._rising_looks += is_rising
        return is_rising

    def _creeping(self, swing_mm: Array, is_shaken: bool) -> set[int]:
        """The pieces of a crowd that may be taken for slow, though they tremble."""
        world = self._world
        is_creeping = swing_mm < _CREEPING * self._rest_mm_s * TICKS_PER_LOOK * TICK_S
        creeping = {piece for piece in world.live if is_creeping[piece]}
        # Under shaking a smaller crowd may be building up its rocking. Masonry sways on soft
        # contacts for as long as it is shaken, however gently.
        count = len(world.live)
        is_swaying = (count > _MASONRY or not is_shaken) and creeping == world.live
        self._creeping_looks = self._creeping_looks + 1 if is_swaying else 0
        if self._creeping_looks >= _LOOKS_TO_SWAY:
            self._creeping_looks = 0
            return creeping
        fallen = world.live & world.fallen()
        if count <= _MANY_BODIES or len(creeping) < (1 - _STILL_MOVING) * count:
            return set()
        if swing_mm[list(world.live)].max() > _LANDING_MM * world.scale.length:
            return set()
        return fallen | creeping if 2 * len(fallen) > count else fallen & creeping

    def _undisturbed(self, slow: set[int], touching: set[tuple[int, int]]) -> set[int]:
        """The foot of a rocking tower is slow too, but holding it would feed the rocking."""
        parts = connected_sets(self._world.live, touching)
        return {piece for part in parts if part <= slow for piece in part}

    def _is_worth_a_proof(self, slow: set[int]) -> bool:
        world = self._world
        if slow == world.live:
            return True
        if len(slow) > _MANY_BODIES:
            return True
        return any(world.poses[piece, 2] > _HIGH_MM * world.scale.length for piece in slow)
