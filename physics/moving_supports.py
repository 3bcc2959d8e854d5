"""Follows a structure while its supports move slowly, until they arrive or it comes down.

This is an incremental analysis with large displacements. In each step the supports move a little,
a cone program finds the motion of least energy, and the contacts are found again. Where no step,
however short, has an equilibrium, the supports are held and the bodies are let sink. Either they
come to rest, as when a hinge jumps to the next joint, or the structure has come down.
"""

import functools
import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from physics.balance import Balance
from physics.body import TABLE, Body, distance_moved
from physics.cone_program import ConeProgram, Outcome, Solution, corners_of, parting
from physics.contacts import find_contacts
from physics.cracks import Crack, cracks_of
from physics.equilibrium import Proof
from physics.forces import ContactForce, contact_forces
from physics.graphs import connected_sets
from physics.joints import joints_of
from physics.loads import weight_n
from physics.near_joints import NearJoints
from physics.settings import PhysicsSettings
from physics.thrust import Support, supports_of, thrust_on
from physics.vectors import ORIGIN, Array, Vector, as_vector, cross

# The search is cut short by a count, not by the clock, so that every run ends alike.
_MOST_TRIES = 2000
# A step should take no body further than a stride: the lesser of these shares of the structure's
# size and of a block's thickness. It is taken if none goes further than two.
_STRIDE_OF_SIZE, _STRIDE_OF_THICKNESS, _MOST_STRIDES = 0.005, 0.2, 2
# As shares of the whole move: the longest step, and the shortest. A step grows by at most so much.
_LONGEST_STEP, _SHORTEST_STEP, _GROWTH = 0.05, 1e-5, 3
# The collapse is found to this share of the move so far.
_PRECISION = 0.002
# A body resists a stride with this share of its weight, so that every program has a solution.
_DAMPING = 5e-4
# The whole weight closes a corner by this share of the touching distance, or of the move if that is
# less. It lets equal joints share a load, and shows a jam as an overlap.
_COMPLIANCE = 1e-3
# A step is solved again until its corrections change by under this share of the supports' step.
_SETTLED, _MOST_ROUNDS = 0.02, 19
# The share of a round's changes that is taken is found to this share of itself.
_SHARE_PRECISION = 1e-3
# A block has come down once it drops by the greater of these shares of its thickness and of the
# structure's size. A hinge that jumps moves it less.
_DOWN_OF_THICKNESS, _DOWN_OF_SIZE = 0.5, 0.03
# A joint that has parted by under this share of the supports' travel has no crack.
_HAIRLINE = 0.005
# A joint that carries so many times all the weight and the loads is squeezed between the supports.
_JAMMED = 200

Ending = Literal["stands", "falls", "jams", "undecided"]


class Stage(NamedTuple):
    """An equilibrium along the way."""

    share: float  # Of the whole move.
    thrust_n: float  # On the support that takes most.
    cracks: tuple[Crack, ...]
    forces: tuple[ContactForce, ...]
    bodies: tuple[Body, ...]


@dataclass(frozen=True)
class SupportPath:
    """What a structure does as its supports move."""

    ending: Ending
    share: float  # Of the move, at which it ends.
    stages: tuple[Stage, ...] = field(repr=False)
    bodies: tuple[Body, ...] = field(repr=False)  # At the end, or as they start to come down.
    dropping: tuple[int, ...] = ()
    doubt: str = ""  # Why the move was not followed to its end, though nothing came down.

    @property
    def collapse_at(self) -> float | None:
        """The share of the move at which it comes down."""
        return self.share if self.ending == "falls" else None


class _State(NamedTuple):
    share: float
    bodies: tuple[Body, ...]
    step: float  # The next to try.
    rates: Array  # Each piece's motion in the last step, for a share of 1.


class _Step(NamedTuple):
    motion: Array
    strides: float  # Of the loose body that goes furthest.
    forces: tuple[ContactForce, ...]
    is_settled: bool  # If not, its motion is nearly right, but its forces may be far from it.


class _Round(NamedTuple):
    """One solution of a step's program."""

    found: Solution
    motion: Array
    correction_mm: Array
    changes_mm: Array  # To the correction, that this motion calls for.
    is_settled: bool


class _Stuck(Exception):
    """The move cannot be followed further. The argument says why."""

    ending: Ending = "undecided"


class _Jammed(_Stuck):
    ending = "jams"


def support_path(bodies: Sequence[Body], settings: PhysicsSettings) -> SupportPath | None:
    """Moves each fixed body by its `moves_mm`, all in proportion. None if none of them moves."""
    if all(body.moves_mm == ORIGIN for body in bodies) or all(body.fixed for body in bodies):
        return None
    return _followed(tuple(bodies), settings)


def ending_in_words(ending: Ending, share: float) -> str:
    """What follows a structure's name, such as "jams at 5.00% of its supports' move"."""
    words = {"stands": "stands after", "falls": "comes down at", "jams": "jams at"}
    return f"{words.get(ending, 'is undecided beyond')} {share:.2%} of its supports' move"


# A verdict, its fall, its picture and its record all ask for the same path.
@functools.lru_cache(maxsize=1)
def _followed(bodies: tuple[Body, ...], settings: PhysicsSettings) -> SupportPath:
    return _Follower(bodies, settings).run()


def _sizes_and_carried(balance: Balance) -> tuple[Array, list[int]]:
    """For each piece, the size of the loose ones that hang together with it.

    Also the pieces that so hang on a moving support, or else all the loose ones. What only lies
    by on the table must not set how finely those are followed.
    """
    bodies, pairs = balance.bodies, [contact[:2] for contact in balance.contacts]
    moving = {piece for piece, body in enumerate(bodies) if body.moves_mm != ORIGIN}
    on_moving = {piece for pair in pairs if not moving.isdisjoint(pair) for piece in pair}
    glued = [(leader, piece) for leader, pieces in balance.pieces.items() for piece in pieces]
    sizes_mm, carried = np.zeros(len(bodies)), list[int]()
    for together in map(sorted, connected_sets(balance.free, pairs + glued)):
        corners_mm = [end for piece in together for end in bodies[piece].bounds]
        sizes_mm[together] = np.ptp(corners_mm, axis=0).max()
        if on_moving.intersection(together):
            carried += together
    return sizes_mm, carried or sorted(balance.free)


class _Follower:
    def __init__(self, bodies: tuple[Body, ...], settings: PhysicsSettings) -> None:
        self._start, self._settings = tuple(b.posed(b.at, b.quat) for b in bodies), settings
        self._moves = np.array([(*body.moves_mm, 0, 0, 0) for body in bodies], float)
        self._move_mm = float(np.linalg.norm(self._moves, axis=1).max())
        self._balance = Balance(bodies, find_contacts(bodies, settings), settings)
        loose = [body for body in bodies if not body.fixed]
        sizes_mm, carried = _sizes_and_carried(self._balance)
        thickness_mm = statistics.median(bodies[piece].shape.thickness_mm for piece in carried)
        self._stride_mm = min(
            _STRIDE_OF_SIZE * float(sizes_mm[carried].max()), _STRIDE_OF_THICKNESS * thickness_mm
        )
        loads_n = sum(math.hypot(*load.force_n) for body in loose for load in body.loads)
        self._borne_g = sum(body.mass_g for body in loose) + loads_n / weight_n(1, settings)
        thicknesses_mm = np.array([body.shape.thickness_mm for body in bodies])
        self._down_mm = np.maximum(_DOWN_OF_THICKNESS * thicknesses_mm, _DOWN_OF_SIZE * sizes_mm)
        self._touch_mm = settings.fitted_to(bodies).typical_touch_mm(bodies)
        self._joints = joints_of(bodies, self._balance.contacts, self._balance.leaders, settings)
        self._pairs = {joint.contact[:2] for joint in self._joints}
        self._is_loose = np.array(self._balance.leaders[:-1]) != TABLE
        self._radii_mm = np.array([body.radius_mm for body in bodies])
        self._near = NearJoints(self._start, settings, _MOST_STRIDES * self._stride_mm)
        self._latest: tuple[tuple[Body, ...], ConeProgram, Array] | None = None
        self._stages: dict[float, Stage] = {}

    def run(self) -> SupportPath:
        if self._balance.prove() is Proof.FALLS:
            dropping = tuple(sorted(self._balance.giving_way(only_proved=True)))
            return SupportPath("falls", 0.0, (), self._start, dropping)
        try:
            return self._follow()
        except _Stuck as stuck:
            stages = tuple(self._stages.values())
            share, bodies = (stages[-1].share, stages[-1].bodies) if stages else (0.0, self._start)
            doubt = f"the supports were followed for only {share:.2%} of their move, since {stuck}"
            return SupportPath(stuck.ending, share, stages, bodies, doubt=doubt)

    def _follow(self) -> SupportPath:
        first_step = min(_LONGEST_STEP, self._stride_mm / self._move_mm)
        here = stood = _State(0.0, self._start, first_step, self._first_rates())
        failed_at = math.inf
        for _ in range(_MOST_TRIES):
            is_near_failure = failed_at - here.share <= self._precision(here.share)
            shortest = self._precision(here.share) / 10
            room = max((failed_at - here.share) / (1 if is_near_failure else 2), shortest)
            # At the end, one more short step gives the forces.
            ahead = min(here.step, room, 1 - here.share or _PRECISION)
            step = self._step(here, ahead)
            wanted = ahead / max(step.strides, 1 / _GROWTH)
            if step.strides <= _MOST_STRIDES:
                if down := self._sunk_to_the_ground(here, step.forces):
                    return self._path("falls", here.share, here.bodies, down)
                self._note(stood := here, step)
                if here.share == 1:
                    return self._path("stands", 1.0, here.bodies)
                failed_at = math.inf if here.share >= failed_at - 1e-12 else failed_at
                share = min(round(here.share + ahead, 12), 1.0)
                bodies = _advanced(here.bodies, step.motion)
                here = _State(share, bodies, min(wanted, _LONGEST_STEP), step.motion / ahead)
            elif ahead > shortest:
                here = here._replace(step=max(wanted, shortest))
            else:
                is_pinned_down = here.share - stood.share <= 1.01 * self._precision(stood.share)
                if is_pinned_down or math.isinf(failed_at):
                    bodies, dropping = self._let_sink(here)
                    if not dropping:
                        here, failed_at = here._replace(bodies=bodies), math.inf
                        continue
                    if is_pinned_down:
                        share = (stood.share + here.share) / 2
                        return self._path("falls", share, bodies, dropping)
                here, failed_at = stood, here.share
        raise _Stuck(f"the analysis stops after {_MOST_TRIES:,} steps")

    def _path(
        self, ending: Ending, share: float, bodies: tuple[Body, ...], dropping: tuple[int, ...] = ()
    ) -> SupportPath:
        return SupportPath(ending, share, tuple(self._stages.values()), bodies, dropping)

    def _first_rates(self) -> Array:
        """A first guess: all that is loose goes with the supports that grip it hardest.

        A beam that slips at one end goes on slipping there. Rigid bodies leave open which end that
        is, so the equal springs of the statics decide.
        """
        joints = {j.contact[:2]: j for j in self._joints if TABLE in (j.first, j.second)}
        moves = [*map(as_vector, self._moves[:, :3]), ORIGIN]  # The last is the table's.
        grips_g: defaultdict[Vector, float] = defaultdict(float)
        for force in contact_forces(self._start, self._settings):
            if joint := joints.get((force.first, force.second)):
                fixed = force.first if joint.first == TABLE else force.second
                grips_g[moves[fixed]] += joint.friction * np.dot(force.force_g, joint.normal)
        rates = self._moves.copy()
        rates[self._is_loose, :3] = max(grips_g, key=grips_g.__getitem__, default=ORIGIN)
        return rates

    def _precision(self, share: float) -> float:
        return max(_PRECISION * share, _SHORTEST_STEP)

    def _step(self, here: _State, ahead: float) -> _Step:
        """The motion while the supports go `ahead` by a share of their move.

        The program is linear in the motion, and makes a joint open as it slides. Both errors are
        taken off by solving it again with the last motion's (De Saxcé's correction).
        """
        program, gaps_mm = self._program(here.bodies)
        corners, stride_mm = program.corners, self._stride_mm
        imposed_mm = gaps_mm[:, None] * corners.normals
        imposed_mm += parting(here.bodies, corners, ahead * self._moves)
        compliance = _COMPLIANCE * min(self._touch_mm, self._move_mm / 10) / stride_mm

        def solved_with(correction_mm: Array) -> _Round:
            found = _solved(program, (imposed_mm + correction_mm) / stride_mm, compliance)
            motion = found.motion * stride_mm + ahead * self._moves
            changes_mm = _correction_mm(here.bodies, program, motion) - correction_mm
            pushes_g = np.linalg.norm(found.forces_g, axis=1)
            change_mm = np.abs(changes_mm[pushes_g > 1e-3 * pushes_g.max(initial=0)]).max(initial=0)
            is_settled = not ahead or change_mm <= _SETTLED * ahead * self._move_mm
            return _Round(found, motion, correction_mm, changes_mm, is_settled)

        last = solved_with(_correction_mm(here.bodies, program, ahead * here.rates))
        for _ in range(_MOST_ROUNDS):
            if last.is_settled or self._strides(last.motion) > _MOST_STRIDES:
                break
            last = _next_round(last, solved_with)
        # A support that goes its own way must not leap over anything either.
        strides = max(self._strides(last.motion), ahead * self._move_mm / stride_mm)
        return _Step(last.motion, strides, program.contact_forces(last.found), last.is_settled)

    def _strides(self, motion: Array) -> float:
        """How far the loose body goes that goes furthest."""
        shifts_mm, turns = np.linalg.norm(motion.reshape(-1, 2, 3), axis=2).T
        return float((shifts_mm + turns * self._radii_mm)[self._is_loose].max()) / self._stride_mm

    def _program(self, bodies: tuple[Body, ...]) -> tuple[ConeProgram, Array]:
        if self._latest is None or self._latest[0] is not bodies:
            joints, gaps_mm = self._near.of(bodies)
            self._latest = bodies, ConeProgram(bodies, joints, self._settings), gaps_mm
        return self._latest[1:]

    def _let_sink(self, start: _State) -> tuple[tuple[Body, ...], tuple[int, ...]]:
        """Holds the supports. Gives the bodies at rest, or as they come down with those that do."""
        here = start
        before = self._pairs.union(
            (f.first, f.second) for s in self._stages.values() for f in s.forces
        )
        for _ in range(_MOST_TRIES):
            step = self._step(here, 0.0)
            here = here._replace(bodies=_advanced(here.bodies, step.motion / max(step.strides, 1)))
            moved_mm = np.array(list(map(distance_moved, start.bodies, here.bodies)))
            has_landed = step.strides <= 1 and self._landed(step.forces, before)
            if has_landed or (moved_mm > self._down_mm).any():
                return here.bodies, tuple(np.flatnonzero(moved_mm > self._stride_mm).tolist())
            if step.strides <= 1:
                return here.bodies, ()
        raise _Stuck("the pieces then neither rest nor come down")

    def _landed(self, forces: Iterable[ContactForce], before: set[tuple[int, int]]) -> list[int]:
        """The loose pieces that bear on a fixed piece, or the table, and did not `before`."""
        leaders = self._balance.leaders
        return [
            second if leaders[first] == TABLE else first
            for first, second in sorted({(force.first, force.second) for force in forces} - before)
            if TABLE in (leaders[first], leaders[second])
        ]

    def _sunk_to_the_ground(self, here: _State, forces: Iterable[ContactForce]) -> tuple[int, ...]:
        """The pieces that have come down without ever falling, as a low arch's crown can."""
        sunk_mm = [
            a.centre_of_mass[2] - b.centre_of_mass[2]
            for a, b in zip(self._start, here.bodies, strict=True)
        ]
        landed = self._landed(forces, self._pairs)
        return tuple(sorted({piece for piece in landed if sunk_mm[piece] > self._down_mm[piece]}))

    def _note(self, here: _State, step: _Step) -> None:
        forces = step.forces
        if any(math.hypot(*force.force_g) > _JAMMED * self._borne_g for force in forces):
            raise _Jammed("the pieces then jam, and would be crushed")
        if not step.is_settled:
            return
        thrust_n = max(thrust_on(each, forces, self._settings) for each in self._supports)
        self._stages[here.share] = Stage(
            here.share, thrust_n, self._cracks(here), forces, here.bodies
        )

    @functools.cached_property
    def _supports(self) -> list[Support]:
        return supports_of(self._joints, self._settings)

    def _cracks(self, here: _State) -> tuple[Crack, ...]:
        """Compares the places to which a joint's two pieces have taken each of its corners."""
        corners = corners_of(self._joints)
        poses = list(zip(self._start, here.bodies, strict=True))
        turns = np.array([*(now.rotation @ then.rotation.T for then, now in poses), np.eye(3)])
        origins = np.array([*((then.at, now.at) for then, now in poses), (ORIGIN, ORIGIN)])
        turn, origin = turns[corners.pieces], origins[corners.pieces]
        arms = corners.points[:, None] - origin[:, :, 0]
        places = (turn @ arms[..., None])[..., 0] + origin[:, :, 1]
        normals = (turn[:, 0] @ corners.normals[..., None])[..., 0]
        moved = corners._replace(points=places[:, 1], normals=normals)
        least_mm = _HAIRLINE * max(here.share, _LONGEST_STEP) * self._move_mm
        return cracks_of(self._joints, moved, places[:, 1] - places[:, 0], least_mm=least_mm)


def _solved(program: ConeProgram, imposed: Array, compliance: float) -> Solution:
    """A collapse can run so far that the solver loses its precision. More damping shortens it."""
    for damping in (_DAMPING, 10 * _DAMPING):
        if (found := program.following(imposed, damping, compliance)).outcome is Outcome.SOLVED:
            return found
    raise _Stuck("the solver then gave up")


def _next_round(last: _Round, solved_with: Callable[[Array], _Round]) -> _Round:
    """Takes the changes to the corrections whole, or else the share at which they would reverse.

    A wedge that is squeezed out slips too far while its joints open, and not at all once they are
    corrected for that slip. Near to locking, a thousandth of the change can part the two, so the
    share is found by Brent's method.
    """

    @functools.cache
    def round_at(share: float) -> _Round:
        return solved_with(last.correction_mm + share * last.changes_mm) if share else last

    def still_wanted(share: float) -> float:
        each = round_at(share)
        return 0.0 if each.is_settled else float(np.vdot(each.changes_mm, last.changes_mm))

    if still_wanted(1.0) >= 0:
        return round_at(1.0)
    from scipy.optimize import brentq

    return round_at(brentq(still_wanted, 0, 1, rtol=_SHARE_PRECISION, maxiter=20, disp=False))


def _correction_mm(bodies: Sequence[Body], program: ConeProgram, motion: Array) -> Array:
    """For each corner: the curve of its path, and the opening that its slip would wrongly need."""
    corners = program.corners
    centres = np.array([*(body.centre_of_mass for body in bodies), ORIGIN])[corners.pieces]
    turns = np.vstack([motion[:, 3:], ORIGIN])[corners.pieces]
    curves_mm = cross(turns, cross(turns, corners.points[:, None] - centres)) / 2
    curve_mm = curves_mm[:, 1] - curves_mm[:, 0]
    apart_mm = parting(bodies, corners, motion) + curve_mm
    slips_mm = np.linalg.norm(cross(apart_mm, corners.normals), axis=1)
    correction_mm: Array = curve_mm + (corners.friction * slips_mm)[:, None] * corners.normals
    return correction_mm


def _advanced(bodies: Sequence[Body], motion: Array) -> tuple[Body, ...]:
    """The bodies after a motion. All the parts of a group turn about the first one's centre."""
    moved: list[Body] = []
    firsts: dict[str | int, int] = {}
    for index, body in enumerate(bodies):
        first = firsts.setdefault(body.group or index, index)
        moved.append(body.advanced(motion[first], bodies[first].centre_of_mass))
    return tuple(moved)
