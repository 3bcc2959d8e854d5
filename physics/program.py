"""The linear program that looks for contact forces which balance every free body.

Each free body has six rows: its force and its moment. Each column is one push at one corner of a
contact, and may not be negative. Slack columns can balance anything, at a cost, so the least cost
is zero exactly when the bodies stand. When it is not, the dual solution is a motion in which they
would give way.

The program begins with pushes straight against gravity, which are enough for most stacks. It then
adds only the pushes that resist the present motion, until none does.
"""

import importlib
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from physics.body import Body
from physics.grips import Grips
from physics.vectors import DOWN, Array, Indexes, Vector

_OPTIONS: dict[str, bool | float | str] = {
    "output_flag": False,
    "presolve": "off",
    "threads": 1,
    "simplex_scale_strategy": 0,
    "small_matrix_value": 1e-11,
}
# Slack below this share of the lightest body's weight is rounding: about a micron of overhang.
_NO_SLACK = 2e-5
_SOLVER_TOLERANCE = 2e-7
_STILL = 1e-4
_PROP_RESERVE = 1.05
# The search is cut short by a count, not by the clock, so that every run ends alike. It gets
# a step for each row, and then this many steps times rows: about a second's worth for a verdict.
_VERDICT_WORK = 6e6
_MARGIN_WORK = 6e7
_STEPS_PER_ROW = 1
_STEPS_PER_ROUND = 100
_DUAL, _PRIMAL = 1, 4
_SIX = np.arange(6)


class Undecided(ArithmeticError):
    """No answer was found within the limit of work, as when hundreds of bodies lean together."""


class Program:
    """The balance of the bodies in `free`. Fixed bodies carry them, and all others are ignored.

    Loads and slack have a row for each body: a force in grams, then a moment in grams × `ARM_MM`.
    """

    def __init__(
        self, bodies: Sequence[Body], grips: Grips, free: Collection[int], gravity: Vector = DOWN
    ) -> None:
        self.grips = grips
        self.free = set(free)
        self.masses_g = np.array([body.mass_g for body in bodies])
        self._balanced = np.array(sorted(free), np.intp)
        masses = sorted(bodies[index].mass_g for index in free) or [1.0]
        # Midway, so that neither the lightest nor the heaviest is lost in the tolerances.
        self.unit_g = (masses[0] * masses[-1]) ** 0.5
        self._no_slack = max(_NO_SLACK * masses[0] / self.unit_g, _SOLVER_TOLERANCE)
        self._first_row = np.full(len(bodies) + 1, -1)
        self._first_row[self._balanced] = 6 * np.arange(len(free))
        self._is_fixed = np.array([*(body.fixed for body in bodies), True])
        self._usable = self._grips_in_use()
        # For each column, the grip that pushes, or -1, and how.
        self._column_grips = np.zeros(0, np.intp)
        self._column_pushes = np.zeros((0, 3))
        self._highs = _solver()
        self._add_rows_and_slack()
        self._add_props(bodies)
        self._add_first_pushes(gravity)

    def weights(self, gravity: Vector = DOWN) -> Array:
        return np.outer(self.masses_g, (*gravity, 0.0, 0.0, 0.0))

    def balances(self, loads: Array) -> bool:
        if not self.free:
            return True
        self._set_loads(loads)
        self._highs.setOptionValue("simplex_strategy", _DUAL)
        return self._minimise(_VERDICT_WORK, self._no_slack) <= self._no_slack

    def _minimise(self, work: float, good_enough: float = -np.inf) -> float:
        """The least cost that any pushes within friction allow."""
        rows = 6 * len(self._balanced)
        steps_left = int(work / rows) + _STEPS_PER_ROW * rows
        has_new_pushes = False
        while steps_left > 0:
            cost = self._run(steps_left)
            steps = self._highs.getInfoValue("simplex_iteration_count")[1]
            steps_left -= steps + _STEPS_PER_ROUND
            # New columns and costs leave the last answer feasible, which suits the primal method.
            self._highs.setOptionValue("simplex_strategy", _PRIMAL)
            # Pushes that gain less than the solver's tolerance would be offered for ever.
            if cost <= good_enough or (has_new_pushes and not steps):
                return cost
            grips, pushes = self.grips.pushes_against(self.motion(), self._usable)
            if not len(grips):
                return cost
            self._add_pushes(grips, pushes)
            has_new_pushes = True
        raise Undecided

    def motion(self) -> Array:
        """How each body, and lastly the table, would give way. The largest figure is 1."""
        motion = np.zeros((len(self._first_row), 6))
        motion[self._balanced] = np.reshape(self._highs.getSolution().row_dual, (-1, 6))
        return motion / -(np.abs(motion).max() or 1.0)

    def movers(self) -> set[int]:
        return set(np.flatnonzero(np.abs(self.motion()).max(axis=1) > _STILL).tolist())

    def slack(self) -> Array:
        """The help that each body needed."""
        amounts = self._amounts()[: 12 * len(self._balanced)].reshape(2, -1, 6)
        slack = np.zeros((len(self.masses_g), 6))
        slack[self._balanced] = (amounts[0] - amounts[1]) * self.unit_g
        return slack

    def pushes(self) -> tuple[Indexes, Array, Array]:
        """Each push that is still allowed: its grip, its direction and its amount in grams."""
        columns = np.isin(self._column_grips, self._usable)
        amounts = self._amounts()[columns] * self.unit_g
        return self._column_grips[columns], self._column_pushes[columns], amounts

    def let_go(self, indexes: Collection[int]) -> None:
        """Takes bodies out: they need no balance, and carry nothing."""
        self.free -= set(indexes)
        before, self._usable = self._usable, self._grips_in_use()
        lost = np.flatnonzero(np.isin(self._column_grips, np.setdiff1d(before, self._usable)))
        self._highs.changeColsBounds(len(lost), lost, np.zeros(len(lost)), np.zeros(len(lost)))

    def shed(self, loads: Array) -> set[int]:
        """Lets go of what gives way until the rest stands by itself, and says what went."""
        before = set(self.free)
        while giving_way := self.giving_way(loads):
            self.let_go(giving_way)
        return before - self.free

    def giving_way(self, loads: Array) -> set[int]:
        """The bodies that move first: none if all balance, and all if nothing can be proved."""
        try:
            if self.balances(loads):
                return set()
        except Undecided:
            return set(self.free)
        return self.movers() & self.free or set(self.free)

    def allow_extra_loads(self, loads: Sequence[Array], most: float) -> None:
        """Forbids more slack than the last answer's, and lets `push` scale each of these loads."""
        slack = self._amounts()[: 12 * len(self._balanced)].clip(0.0)
        self._highs.changeColsBounds(len(slack), np.arange(len(slack)), 0 * slack, slack)
        self._highs.changeColsCost(len(slack), np.arange(len(slack)), 0 * slack)
        # Sideways loads need friction everywhere, which the search would add one layer at a time.
        self._add_pushes(*self.grips.pushes_all_round(self._usable))
        self._extra_columns = len(self._column_grips) + np.arange(len(loads))
        values = np.array([load[self._balanced].ravel() for load in loads]) / self.unit_g
        rows = np.broadcast_to(np.arange(values.shape[1]), values.shape)
        self._add_columns(rows, values, (-most, most))

    def push(self, direction: Array) -> Array:
        """The scales of the extra loads that stand and go furthest in a direction."""
        self._highs.changeColsCost(len(direction), self._extra_columns, -direction)
        self._minimise(_MARGIN_WORK)
        return self._amounts()[self._extra_columns]

    def _grips_in_use(self) -> Indexes:
        is_free = np.zeros(len(self._is_fixed), bool)
        is_free[list(self.free)] = True
        pairs = self.grips.bodies
        takes_part = (is_free | self._is_fixed)[pairs].all(axis=1)
        return np.flatnonzero(takes_part & is_free[pairs].any(axis=1))

    def _set_loads(self, loads: Array) -> None:
        least = loads[self._balanced] / -self.unit_g
        most = least.copy()
        gone = [index not in self.free for index in self._balanced.tolist()]
        least[gone], most[gone] = -np.inf, np.inf
        self._highs.changeRowsBounds(least.size, np.arange(least.size), least.ravel(), most.ravel())

    def _add_rows_and_slack(self) -> None:
        count = 6 * len(self._balanced)
        zeros, nothing = np.zeros(count), np.zeros(0, np.int32)
        self._highs.addRows(count, zeros, zeros, 0, nothing, nothing, np.zeros(0))
        rows = np.tile(np.arange(count), 2)[:, None]
        self._add_columns(rows, np.repeat([1.0, -1.0], count)[:, None], cost=1.0)

    def _add_props(self, bodies: Sequence[Body]) -> None:
        if propped := [index for index in self._balanced.tolist() if bodies[index].holding_force]:
            props = np.array([bodies[index].holding_force for index in propped]) / self.unit_g
            self._add_columns(self._first_row[propped, None] + _SIX, props, (0.0, _PROP_RESERVE))

    def _add_first_pushes(self, gravity: Vector) -> None:
        grips, pushes = self.grips.pushes_along(np.array(gravity) / np.linalg.norm(gravity))
        usable = np.isin(grips, self._usable, kind="table")
        self._add_pushes(grips[usable], pushes[usable])

    def _add_pushes(self, grips: Indexes, pushes: Array) -> None:
        first_rows = self._first_row[self.grips.bodies[grips]][..., None]
        values = self.grips.wrenches(grips, pushes) * (first_rows >= 0)
        start = len(self._column_grips)
        self._add_columns((first_rows + _SIX).reshape(-1, 12), values.reshape(-1, 12))
        self._column_grips[start:], self._column_pushes[start:] = grips, pushes

    def _add_columns(
        self,
        rows: Indexes,
        values: Array,
        bounds: tuple[float, float] = (0.0, np.inf),
        cost: float = 0.0,
    ) -> None:
        count, kept = len(values), values != 0
        sizes = kept.sum(axis=1)
        costs, least, most = (np.full(count, figure) for figure in (cost, *bounds))
        entries = (sizes.cumsum() - sizes, rows[kept], values[kept])
        self._highs.addCols(count, costs, least, most, int(sizes.sum()), *entries)
        self._column_grips = np.concatenate([self._column_grips, np.full(count, -1)])
        self._column_pushes = np.concatenate([self._column_pushes, np.zeros((count, 3))])

    def _amounts(self) -> Array:
        return np.array(self._highs.getSolution().col_value)

    def _run(self, most_steps: int) -> float:
        self._highs.setOptionValue("simplex_iteration_limit", most_steps)
        for _ in range(2):
            self._highs.run()
            status = self._highs.getModelStatus().name
            if status == "kOptimal":
                return float(self._highs.getObjectiveValue())
            if status == "kIterationLimit":
                break
            # Starting from its last answer, the solver very rarely loses its way.
            self._highs.clearSolver()
            self._highs.setOptionValue("simplex_strategy", _DUAL)
        raise Undecided


def _solver() -> Any:
    # Imported here because many stacks need no program. Its type stubs lack methods that it has.
    highs = importlib.import_module("highspy").Highs()
    for option, value in _OPTIONS.items():
        highs.setOptionValue(option, value)
    return highs
