"""A beam search over the bot's own next turns.

Rivals are not searched: the expert foresees one line of play for each, and the others ignore them.
"""

import bisect
import itertools
from collections import Counter
from collections.abc import Hashable
from math import inf

from game.pipeline.bots.model.position import turns_left
from game.pipeline.bots.search.rivals import Forecast
from game.pipeline.bots.search.turns import Search, TurnCandidate

# Turns played one after another.
Variation = tuple[TurnCandidate, ...]


class Lookahead:
    def __init__(self, search: Search, foresees_rivals: bool = True) -> None:
        self.search = search
        self.forecast = Forecast(search, foresees_rivals and search.skill.is_expert)

    def ranked(self, options: list[TurnCandidate]) -> list[Variation]:
        """The best line from each option, best first. One that was followed further is better."""
        view, skill = self.search.view, self.search.skill
        lines: list[Variation] = _best_first([(option,) for option in options])
        found = _best_by_first_turn(lines)
        weighed, is_settled = 0, not skill.position_budget
        while not is_settled and turns_left(view, lines[0][-1].position):
            beam = self._promising(lines, skill.beam)
            if all(line[0] is beam[0][0] for line in beam):
                break
            lines, is_settled = self._extended_until_settled(beam, weighed)
            weighed += len(lines)
            leaders = _best_by_first_turn(lines)
            found = leaders | {key: line for key, line in found.items() if key not in leaders}
        return list(found.values())

    def deepened(self, option: TurnCandidate, turns: int, width: int) -> list[Variation]:
        """The best line from one option after each of so many more turns, the option first."""
        lines: list[Variation] = [(option,)]
        found = lines.copy()
        for _ in range(min(turns, turns_left(self.search.view, option.position))):
            lines = self._promising(self._extended(lines), width)
            found.append(lines[0])
        return found

    def _extended(self, lines: list[Variation]) -> list[Variation]:
        """Each line with each turn that could follow it, the best first."""
        return _best_first(
            [
                (*line, then)
                for line in lines
                for then in self.search.next_turns(self.forecast.next_start(line[-1]))
            ]
        )

    def _extended_until_settled(
        self, beam: list[Variation], weighed: int
    ) -> tuple[list[Variation], bool]:
        """Like `_extended`, less what cannot matter. Also says whether the choice is now settled.

        The lines that begin with the leading turn come last. They could only add to its lead, so
        they are left out once that is enough.
        """
        search = self.search
        waiting, ends_game = (
            dict(enumerate(beam)),
            turns_left(search.view, beam[0][-1].position) == 1,
        )
        extensions: list[list[Variation]] = [[] for _ in beam]
        best: dict[int, float] = {}  # The worth of each first turn so far, by its identity.
        while True:
            leader = max(best, key=best.__getitem__, default=None)
            challengers = [index for index, line in waiting.items() if id(line[0]) != leader]
            is_settled = not challengers and (ends_game or weighed >= search.skill.position_budget)
            if is_settled or not waiting:
                return _best_first([*itertools.chain(*extensions)]), is_settled
            index = min(challengers or waiting)
            line = waiting.pop(index)
            turns = search.next_turns(self.forecast.next_start(line[-1]))
            extensions[index] = [(*line, then) for then in turns]
            best[id(line[0])] = max(best.get(id(line[0]), -inf), *(then.worth for then in turns))
            weighed += len(turns)

    def _promising(self, lines: list[Variation], width: int) -> list[Variation]:
        """The next beam: the best lines, with a penalty for being like a better one.

        `lines` has the best first.
        """
        handicap = self.search.skill.diversity_units * self.search.view.unit
        alike: Counter[Hashable] = Counter()
        worths_seen = set()  # Equal worths are the same position.
        beam: list[tuple[float, Variation]] = []
        for line in lines:
            worth = line[-1].worth
            if len(beam) == width and worth <= beam[-1][0]:
                break
            traits = self._traits(line)
            repeats = sum([alike[trait] for trait in traits])
            if worth not in worths_seen and (handicap or not repeats):
                worths_seen.add(worth)
                alike.update(traits)
                bisect.insort(beam, (worth - handicap * repeats, line), key=lambda each: -each[0])
                del beam[width:]
        return [line for _, line in beam]

    def _traits(self, line: Variation) -> tuple[Hashable, ...]:
        """What makes lines alike.

        The evaluation misjudges all positions with one layout alike, and an investment pays only
        after some turns. So the expert, which looks that far, keeps lines that built differently.
        """
        first, last = line[0].ending, line[-1].ending
        if not self.search.skill.is_expert:
            return ((first.worked or first.tanks, last.worked),)
        layout, upgrades = last.network.layout, tuple(sorted(last.upgrades))
        investment = len(layout.tile_at), len(layout.machines), upgrades
        return (layout, upgrades, last.worked), investment


def _best_first(lines: list[Variation]) -> list[Variation]:
    return sorted(lines, key=lambda line: -line[-1].worth)


def _best_by_first_turn(lines: list[Variation]) -> dict[int, Variation]:
    """The best line of each first turn, by that turn's identity, the best first."""
    best: dict[int, Variation] = {}
    for line in lines:
        best.setdefault(id(line[0]), line)
    return best
