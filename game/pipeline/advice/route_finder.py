"""Finds the best route to an order or a contract, and checks it under the real rules."""

import itertools
from typing import NamedTuple

from game.core.garbage import collector_paused
from game.pipeline.advice.goal_search import GoalSearch
from game.pipeline.bots.model.terms import terms_of
from game.pipeline.planning.routes import (
    Goal,
    KeptRoute,
    Route,
    held_at,
    next_turn,
    played_out,
    resumed,
    shown_at,
    trimmed,
)
from game.pipeline.rules import PipelineRules
from game.pipeline.state import PipelineState, replaced

MOST_TURNS = 18  # A whole game, unless house rules lengthen it.
# The wide beam is searched only if the narrow one finds nothing.
NARROW_BEAM, WIDE_BEAM = 12, 30
# A route is worth making this many turns longer to avoid a penalty marker.
_TURNS_FOR_A_PENALTY = 2
_PLENTY_UNITS = 300


class FoundRoute(NamedTuple):
    route: Route
    allows_for_rivals: bool  # It leaves them the oil, market spaces and pieces that they want.

    @property
    def kept(self) -> KeptRoute:
        turns = {(plan.start.year, plan.start.round): plan.actions for plan in self.route}
        return KeptRoute(turns, self.allows_for_rivals)


@collector_paused()
def best_route(
    rules: PipelineRules, state: PipelineState, seat: int, goal: Goal, kept: KeptRoute | None = None
) -> FoundRoute | None:
    """A route that allows for the rivals' likely moves, or else one that needs them to pass.

    A search from halfway along a route may not find it again. So the `kept` one, which the player
    may be following, stands for as long as it works and no better one is found.
    """
    found = []
    if kept and (rest := resumed(rules, state, seat, goal, kept)):
        found.append(FoundRoute(trimmed(rest, goal), kept.allows_for_rivals))
    for width, foresees_rivals in ((NARROW_BEAM, True), (WIDE_BEAM, False)):
        if route := find_route(rules, state, seat, goal, width, foresees_rivals):
            found.append(FoundRoute(trimmed(route, goal), foresees_rivals))
        if found:
            break
    return min(found, key=_drawbacks, default=None)


def _drawbacks(found: FoundRoute) -> tuple[bool, int]:
    markers = found.route[-1].state.player.penalties
    return not found.allows_for_rivals, len(found.route) + _TURNS_FOR_A_PENALTY * markers


def route_with_more_cash(
    rules: PipelineRules, state: PipelineState, seat: int, goal: Goal
) -> tuple[int, Route] | None:
    """A route for a player with plenty of cash, after the dollars that they lack for it."""
    plenty, player = round(_PLENTY_UNITS * terms_of(rules.config, state).unit), state.players[seat]
    players = replaced(state.players, seat, player._replace(cash=player.cash + plenty))
    route = find_route(rules, state._replace(players=players), seat, goal)
    if route is None:
        return None
    route = trimmed(route, goal)
    least_cash = min(step.after.player.cash for plan in route for step in plan.steps)
    return plenty - least_cash, route


@collector_paused()
def find_route(
    rules: PipelineRules,
    state: PipelineState,
    seat: int,
    goal: Goal,
    width: int = NARROW_BEAM,
    foresees_rivals: bool = False,
    most_turns: int = MOST_TURNS,
) -> Route | None:
    """The shortest route that one search finds. It defers a contract only if it must."""
    start = next_turn(rules, state, seat)
    if start is None:
        return None
    is_held = held_at(start, seat, goal) is not None
    if not is_held and not shown_at(start, goal):
        return None
    may_defer = not (goal.is_order or is_held) and start.year < rules.config.years
    for defers in (False, True) if may_defer else (False,):
        search = GoalSearch(rules.config, start, goal, defers)
        best, least_cost = None, float("inf")
        by_turn = itertools.islice(search.lines_by_turn(width, foresees_rivals), most_turns)
        for turns, lines in enumerate(by_turn, 1):
            for line in lines:
                markers = line[-1].ending.penalties - start.player.penalties
                cost = turns + _TURNS_FOR_A_PENALTY * markers
                actions = [turn.ending.actions for turn in line]
                if cost < least_cost and (route := played_out(rules, start, goal, actions)):
                    best, least_cost = route, cost
            if least_cost <= turns + 1:
                break
        if best:
            return best
    return None
