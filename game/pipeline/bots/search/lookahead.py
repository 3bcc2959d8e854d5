"""A beam search over the bot's own next turns.

Rivals are not searched: the expert foresees one line of play for each, and the others ignore them.
"""

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable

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
        budget, turns_per_line = skill.position_budget, float(len(options))
        while budget > 0 and turns_left(view, lines[0][-1].position):
            beam = self._promising(lines, skill.beam)
            if self._is_decided(beam):
                break
            lines, extended = self._extended_within(beam, budget, turns_per_line)
            budget, turns_per_line = budget - len(lines), len(lines) / extended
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
        return _best_first(itertools.chain(*self._extensions(lines)))

    def _extensions(self, lines: list[Variation]) -> list[list[Variation]]:
        following = self.search.next_turns([self.forecast.next_start(line[-1]) for line in lines])
        return [
            [(*line, then) for then in turns] for line, turns in zip(lines, following, strict=True)
        ]

    def _extended_within(
        self, beam: list[Variation], budget: int, turns_per_line: float
    ) -> tuple[list[Variation], int]:
        """Like `_extended`, less what cannot matter. Also says how many lines it extended."""
        if turns_left(self.search.view, beam[0][-1].position) == 1:
            budget = 0  # The game ends, so a longer lead is of no use.
        extensions: dict[int, list[Variation]] = {}  # By each line's place in the beam.
        lines: list[Variation] = []
        while waiting := [index for index in range(len(beam)) if index not in extensions]:
            affordable = math.ceil((budget - len(lines)) / turns_per_line)
            if not (batch := self._next_batch(beam, waiting, lines, affordable)):
                break
            extensions.update(zip(batch, self._extensions([beam[i] for i in batch]), strict=True))
            lines = _best_first(line for index in sorted(extensions) for line in extensions[index])
        return lines, len(extensions)

    def _next_batch(
        self, beam: list[Variation], waiting: list[int], lines: list[Variation], affordable: int
    ) -> list[int]:
        """Which of the waiting lines to extend next, given the longer `lines` found so far.

        Every challenger is. Those that begin with the leading turn could only add to its lead, so
        they are taken only as far as is affordable, and while the choice is open.
        """
        leader = (lines or beam)[0][0]
        # A leader must be tried before it can lead, so the best line counts as a challenger.
        challengers = [index for index in waiting if not index or beam[index][0] is not leader]
        if not challengers and (
            affordable <= 0 or self._is_decided(self._promising(lines, self.search.skill.beam))
        ):
            return []
        if not lines and len(challengers) < len(beam) // 2:  # Half may be enough to decide.
            affordable = min(affordable, len(beam) // 2)
        followers = [index for index in waiting if index not in challengers]
        return challengers + followers[: max(affordable - len(challengers), 0)]

    def _is_decided(self, beam: list[Variation]) -> bool:
        """Whether the lines that begin otherwise than the best are few and far behind, or none."""
        best = beam[0]
        worths = [line[-1].worth for line in beam if line[0] is not best[0]]
        lead_per_line = self.search.skill.decisive_units * self.search.view.terms.unit
        return not worths or best[-1].worth - max(worths) > lead_per_line * len(worths)

    def _promising(self, lines: list[Variation], width: int) -> list[Variation]:
        """The next beam: the best lines, with a penalty for being like a better one.

        `lines` has the best first.
        """
        handicap = self.search.skill.diversity_units * self.search.view.terms.unit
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


def _best_first(lines: Iterable[Variation]) -> list[Variation]:
    return sorted(lines, key=lambda line: -line[-1].worth)


def _best_by_first_turn(lines: list[Variation]) -> dict[int, Variation]:
    """The best line of each first turn, by that turn's identity, the best first."""
    best: dict[int, Variation] = {}
    for line in lines:
        best.setdefault(id(line[0]), line)
    return best
