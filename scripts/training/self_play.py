"""Plays training games, in which the evaluator chooses greedily and sometimes explores."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.core.config import load_config
from game.core.files.document import Document
from game.core.game import MatchSetup
from game.core.turns import TurnManager
from game.pipeline.actions import Action
from game.pipeline.bots.evaluation.inputs import Inputs, inputs_of
from game.pipeline.bots.evaluation.linear import Evaluator
from game.pipeline.bots.model.building import TileBudget
from game.pipeline.bots.model.position import Position, at_next_turn, turns_left
from game.pipeline.bots.model.view import TableView
from game.pipeline.bots.search.plans import options_from, steps_of
from game.pipeline.bots.search.rivals import after_rivals
from game.pipeline.bots.search.turns import Search, Skill, TurnCandidate
from game.pipeline.game import GAME
from game.pipeline.names import PromptKind
from game.pipeline.rules import PipelineRules
from game.pipeline.state import PipelineState

SELF_PLAY_SKILL = Skill(tiles=TileBudget(width=4, kept=2), second_action_tries=3)
SEAT_COUNTS = (2, 2, 2, 2, 2, 2, 3, 4)
PRESETS: tuple[tuple[str, ...], ...] = ((),) * 8 + (("published",), ("beginner",))
# The players search less than the expert will, and explore, so some start with more.
STARTING_CASH = (40, 45, 50, 60, 70, 80)
EXPLORING_SHARE = 0.1
# Exploring takes an option that would be best if each were worth about this much more or less.
NOISE_DOLLARS = 25
# Some players overrate one upgrade's levels, or contracts, so that long strategies get tried.
FAVOURITE_DOLLARS, CONTRACT_DOLLARS, BIASED_SHARE = 50, 30, 0.4
# At some turns the option taken is compared with others, by the best turn that follows each.
COMPARED, COMPARED_SHARE = 3, 0.3
# Options differ more early on: one more `NOISE_DOLLARS` for so many turns left.
TURNS_PER_SPREAD = 10


class Episode(NamedTuple):
    """One seat's game. Each turn has the position that it left, and the one that looked best."""

    turns: Inputs  # By turn, then those two.
    compared_at: list[int]  # The turns left after each comparison's options.
    compared: Inputs  # By comparison, then the options, then their follow_ups.


def joined(parts: Sequence[Inputs]) -> Inputs:
    return Inputs(*(np.concatenate(each) for each in zip(*parts, strict=True)))


def stacked(parts: Sequence[Inputs]) -> Inputs:
    """At half precision, which halves the memory that training takes."""
    return Inputs(*(np.array(each, np.float16) for each in zip(*parts, strict=True)))  # type: ignore[arg-type]


def explore(
    options: Sequence[TurnCandidate], generator: random.Random, spread: float
) -> TurnCandidate:
    """The best option after Gaussian noise. Options that use the same spaces share most of it,
    or the spaces with the most options would win.
    """
    noise = {option.ending.worked: generator.gauss(0, spread) for option in options}
    return max(
        options, key=lambda o: o.worth + noise[o.ending.worked] + generator.gauss(0, spread / 2)
    )


def best_of(options: Sequence[TurnCandidate]) -> TurnCandidate:
    return max(options, key=lambda option: option.worth)


class SelfPlayer:
    def __init__(self, evaluator: Evaluator, generator: random.Random) -> None:
        self.evaluator, self.generator = evaluator, generator
        self.favourite = generator.random() if generator.random() < BIASED_SHARE else None
        self.contract_dollars = CONTRACT_DOLLARS * (generator.random() < BIASED_SHARE / 2)
        self.turns: list[Inputs] = []
        self.compared_at: list[int] = []
        self.compared: list[Inputs] = []
        self.waiting: tuple[Search, list[TurnCandidate]] | None = None
        self.seen: list[tuple[int, Action]] = []  # Rivals' actions since its last turn, by year.

    def play(self, rules: PipelineRules, state: PipelineState) -> Sequence[Action]:
        if self.waiting:
            self._compare(*self.waiting)
        self.waiting, self.seen = None, []
        search = Search(TableView(rules.config, state), SELF_PLAY_SKILL, self.evaluator)
        options, generator = options_from(search), self.generator
        if state.stage is PromptKind.TANKS:
            return explore(options, generator, NOISE_DOLLARS).position.actions
        best, taken = best_of(options), self._taken(state, options)
        self.turns.append(inputs_of(search.view, [taken.position, best.position]))
        left = turns_left(search.view, best.position)
        if left and generator.random() < COMPARED_SHARE:
            chosen, spread = [best], NOISE_DOLLARS * (0.5 + left / TURNS_PER_SPREAD)
            for _ in range(COMPARED - 1):
                others = [o for o in options if all(o.worth != c.worth for c in chosen)]
                chosen.append(explore(others or options, generator, spread))
            self.waiting = search, chosen
        return taken.position.actions

    def _taken(self, state: PipelineState, options: list[TurnCandidate]) -> TurnCandidate:
        if self.generator.random() < EXPLORING_SHARE:
            return explore(options, self.generator, NOISE_DOLLARS)
        piles, favourite = state.board.upgrades, self.favourite
        liked = None if favourite is None else piles[int(favourite * len(piles))].upgrade
        return max(
            options,
            key=lambda option: (
                option.worth
                + FAVOURITE_DOLLARS * option.position.upgrades.count(liked)
                + self.contract_dollars * len(option.position.contracts)
            ),
        )

    def _compare(self, search: Search, options: list[TurnCandidate]) -> None:
        """Each option meets what the rivals have since really done."""
        view = search.view

        def next_start(position: Position) -> Position:
            before = [action for year, action in self.seen if year == position.year]
            after = [action for year, action in self.seen if year > position.year]
            return after_rivals(
                view, at_next_turn(view, after_rivals(view, position, before)), after
            )

        follow_ups = list(
            map(best_of, search.next_turns(next_start(each.ending) for each in options))
        )
        positions = ([option.position for option in each] for each in (options, follow_ups))
        self.compared.append(joined([inputs_of(view, each) for each in positions]))
        self.compared_at.append(turns_left(view, options[0].position))


def play_episodes(evaluator: Evaluator, seed: int) -> list[Episode]:
    """Plays one game, and gives an episode for each seat."""
    generator = random.Random(seed)
    cash = Document({"starting_cash": generator.choice(STARTING_CASH)}, "training")
    config = load_config(GAME, [*generator.choice(PRESETS), cash])
    seats = GAME.seat(["bot:random"] * generator.choice(SEAT_COUNTS))
    manager = TurnManager(MatchSetup(GAME, config, seats, seed))
    rules, players = manager.rules, [SelfPlayer(evaluator, generator) for _ in seats]
    assert isinstance(rules, PipelineRules)
    while manager.result is None:
        state, seat = manager.state, manager.actor
        if seat is None:
            manager.play(manager.choices()[0])
            continue
        for _, action in steps_of(rules, state, players[seat].play(rules, state)):
            manager.play(action)
            for rival in players[:seat] + players[seat + 1 :]:
                rival.seen.append((state.year, action))
    return [
        Episode(stacked(player.turns), player.compared_at, stacked(player.compared))
        for player in players
        if player.compared
    ]
