"""Lists the ways to play a whole turn, and looks several of one's own turns ahead."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from game.pipeline.actions import Pass, Visit
from game.pipeline.bots import building, runs, trading
from game.pipeline.bots.building import Breadth
from game.pipeline.bots.outlook import Weights, outlook
from game.pipeline.bots.plant import Plant, turn_over, turns_left
from game.pipeline.bots.survey import Survey
from game.pipeline.names import BOARD_SPACES, INNER_SPACES, MARKETS, Space
from game.pipeline.perks import yearly_gifts

_PASS = Pass()
_VISITS = {space: Visit(space) for space in BOARD_SPACES}
# In turns still to come, the tiles on display may be gone, so a glance at them is enough.
_GLANCE = Breadth(width=1, kept=1)


@dataclass(frozen=True)
class Skill:
    """How much of the game a bot uses, and its budgets."""

    tiles: Breadth
    beam: int = 1  # How many plans it follows into each further turn.
    budget: int = 0  # It looks another turn ahead until it has weighed this many positions.
    followed_up: int = 0  # How many of a turn's best actions it tries a second action after.
    spaces: tuple[Space, ...] = BOARD_SPACES
    buys_machines: bool = True


class TurnCandidate(NamedTuple):
    worth: float
    plant: Plant  # At the start of the next turn, with this turn's actions.
    worked: tuple[Space, ...]


class _Line(NamedTuple):
    """Some turns played one after another."""

    first: TurnCandidate
    last: TurnCandidate


class Search:
    def __init__(self, survey: Survey, skill: Skill, weights: Weights) -> None:
        self.survey = survey
        self.skill = skill
        self.weights = weights

    def ended(self, plant: Plant) -> TurnCandidate:
        after = turn_over(self.survey, plant)
        return TurnCandidate(outlook(self.survey, after, self.weights), after, plant.worked)

    def appraise(self, plant: Plant) -> float:
        return self.ended(runs.deliver(self.survey, plant)).worth

    def moves_at(self, plant: Plant, space: Space, breadth: Breadth) -> Iterable[Plant]:
        """The ways to carry out an action that has just begun."""
        survey = self.survey
        if space in MARKETS:
            return trading.market_moves(survey, plant, space)
        if space is Space.GOVERNMENT:
            return building.government_moves(survey, plant, breadth)
        if space is Space.CONTRACTS:
            return trading.contract_moves(survey, plant, self.appraise)
        if space is Space.UPGRADES:
            return building.upgrade_moves(survey, plant, breadth, self.appraise)
        with_stock = space is Space.TANKS or self.skill.buys_machines
        return building.shop_moves(survey, plant, space, breadth, with_stock)

    def _visits(
        self, plant: Plant, spaces: Iterable[Space], fee: int, breadth: Breadth
    ) -> Iterator[Plant]:
        for space in spaces if fee <= plant.cash else ():
            if space in self.skill.spaces:
                begun = plant.then(_VISITS[space])
                begun.cash -= fee
                begun.worked += (space,)
                yield from self.moves_at(begun, space, breadth)

    def _main_moves(self, plant: Plant, breadth: Breadth) -> Iterator[Plant]:
        yield from runs.worker_runs(self.survey, plant)
        yield from self._visits(plant, BOARD_SPACES, 0, breadth)

    def _second_moves(self, plant: Plant, breadth: Breadth) -> Iterator[Plant]:
        if plant.perks.two_main_actions:
            return self._main_moves(plant, breadth)
        first = plant.worked[0]
        across = self.survey.state.board.across(first)
        spaces = [across] if across else []
        if first in INNER_SPACES and plant.perks.any_inner_secondary:
            spaces += [space for space in INNER_SPACES if space is not first]
        return self._visits(plant, spaces, plant.perks.secondary_action_fee, breadth)

    def endings(self, plant: Plant) -> list[TurnCandidate]:
        """Ends the turn after the work phase, with a machine phase or without."""
        phases = [runs.deliver(self.survey, ran) for ran in runs.machine_phases(self.survey, plant)]
        return [self.ended(each) for each in (plant, *phases)]

    def finish(self, moves: Iterable[Plant], breadth: Breadth) -> list[TurnCandidate]:
        """The ways to end the turn after each of some actions, with a second one or without."""
        options, open_ended = [], []
        for move in moves:
            move = runs.deliver(self.survey, move)
            endings = self.endings(move)
            options += endings
            if len(move.worked) == 1:
                open_ended.append((max(ending.worth for ending in endings), move))
        # A poor first action can open the way to a good second, so each space gets its chance.
        best_at: dict[Space, Plant] = {}
        for _, move in sorted(open_ended, key=lambda each: -each[0]):
            if move.worked[0] is not Space.GOVERNMENT or move.perks.two_main_actions:
                best_at.setdefault(move.worked[0], move)
        for move in list(best_at.values())[: self.skill.followed_up]:
            for second in self._second_moves(move, breadth):
                options += self.endings(runs.deliver(self.survey, second))
        return options

    def whole_turns(
        self, plant: Plant, breadth: Breadth, early_phase: bool = True
    ) -> list[TurnCandidate]:
        plant = runs.deliver(self.survey, plant)
        starts = [plant]
        if early_phase and plant.perks.early_machine_phase:
            for ran in runs.machine_phases(self.survey, plant):
                ran.spent = plant.spent
                starts.append(runs.deliver(self.survey, ran))
        options = []
        for start in starts[:2]:
            options += self.finish(self._main_moves(start, breadth), breadth)
            options += self.endings(start.then(_PASS))
        return options

    def best(self, options: list[TurnCandidate]) -> TurnCandidate:
        """The option that leads to the best outlook, as many turns on as the budget reaches."""
        lines, weighed = [_Line(option, option) for option in options], 0
        while weighed < self.skill.budget and turns_left(self.survey, lines[0].last.plant):
            lines = _promising(lines, self.skill.beam)
            if all(line.first is lines[0].first for line in lines):
                break
            lines = [
                _Line(first, then) for first, last in lines for then in self.next_turns(last.plant)
            ]
            weighed += len(lines)
        return max(lines, key=lambda line: line.last.worth).first

    def next_turns(self, plant: Plant) -> list[TurnCandidate]:
        plant = plant.then()
        if plant.round == 1 and any(gifts := yearly_gifts(self.survey.config, plant.upgrades)):
            plant = building.with_gifts(self.survey, plant, gifts, _GLANCE)
        plant.actions = ()
        return self.whole_turns(plant, _GLANCE)


def _promising(lines: list[_Line], width: int) -> list[_Line]:
    """The best lines, but few that began alike and ended alike, so that they differ in earnest."""
    chosen: dict[object, _Line] = {}
    seen = set()
    for line in sorted(lines, key=lambda line: -line.last.worth):
        worth = line.last.worth
        likeness = line.first.worked, line.last.worked
        if likeness not in chosen and worth not in seen:
            chosen[likeness] = line
            seen.add(worth)
            if len(chosen) == width:
                break
    return list(chosen.values())
