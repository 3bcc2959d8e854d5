"""The rows of results.csv, and their tally in summary.csv."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from game.core.intervals import Z_95, wilson_interval
from game.core.words import shortened
from game.lab.experiments import Experiment
from game.lab.factors import is_number, level_text
from game.lab.trials import Finding, Verdict

_DECIMALS = 6
_EXAMPLES_KEPT = 20
_LONGEST_NOTE = 200
# A spreadsheet runs a cell that begins with one of these as a formula.
_FORMULA_MARKS = ("=", "+", "-", "@")


def result_columns(experiment: Experiment) -> list[str]:
    own = ["collapses", "turns"] if experiment.subject.is_game else ["moved"]
    return [*experiment.factors, "trial", "verdict", "fell", *own, "note", "row"]


def result_line(experiment: Experiment, index: int, finding: Finding) -> str:
    """`row` counts from 1, and is what replays a trial."""
    combination, number = divmod(index, experiment.trials)
    fell, moved = (" ".join(map(str, ids)) for ids in (finding.fell, finding.moved))
    own = [finding.collapses, finding.turns] if experiment.subject.is_game else [moved]
    note = shortened(finding.note, _LONGEST_NOTE)
    levels = map(_level_cell, experiment.levels(combination).values())
    return csv_line([*levels, number, finding.verdict.value, fell, *own, note, index + 1])


def csv_line(cells: Iterable[Any]) -> str:
    """Always a single line."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_as_text, cells))
    return line.getvalue()


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass
class Tally:
    """The trials of one combination, or of several together."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    falls_by_piece: Counter[int] = field(default_factory=Counter)
    games_by_collapses: Counter[int] = field(default_factory=Counter)
    collapse_rows: list[int] = field(default_factory=list)  # Only the first few.
    first_failure: str = ""

    @property
    def trials(self) -> int:
        return self.verdicts.total()

    @property
    def judged(self) -> int:
        return self.trials - self.verdicts[Verdict.FAILED]

    @property
    def collapses(self) -> int:
        return sum(count for verdict, count in self.verdicts.items() if verdict.is_collapse)

    @property
    def probability(self) -> Estimate | None:
        if not self.judged:
            return None
        return Estimate(self.collapses / self.judged, *wilson_interval(self.collapses, self.judged))

    @property
    def collapses_a_game(self) -> Estimate | None:
        """The interval is the normal one, so it is too narrow for a handful of games."""
        if not (games := self.games_by_collapses.total()):
            return None
        counted = self.games_by_collapses.items()
        mean = sum(collapses * times for collapses, times in counted) / games
        squares = sum((collapses - mean) ** 2 * times for collapses, times in counted)
        half = Z_95 * math.sqrt(squares / max(1, games - 1) / games)
        return Estimate(mean, max(0.0, mean - half), mean + half)

    def add(self, row: dict[str, str]) -> None:
        verdict = Verdict(row["verdict"])
        self.verdicts[verdict] += 1
        self.falls_by_piece.update(map(int, row["fell"].split()))
        if row.get("collapses"):
            self.games_by_collapses[int(row["collapses"])] += 1
        if verdict.is_collapse and len(self.collapse_rows) < _EXAMPLES_KEPT:
            self.collapse_rows.append(int(row["row"]))
        self.first_failure = self.first_failure or row["note"]


def pooled(tallies: Iterable[Tally]) -> Tally:
    whole = Tally()
    for tally in tallies:
        whole.verdicts += tally.verdicts
        whole.falls_by_piece.update(tally.falls_by_piece)
        whole.games_by_collapses += tally.games_by_collapses
        whole.first_failure = whole.first_failure or tally.first_failure
    return whole


def summary_rows(experiment: Experiment, tallies: Sequence[Tally]) -> list[dict[str, Any]]:
    rows = []
    for combination, tally in enumerate(tallies):
        row = experiment.levels(combination) | {
            "trials": tally.trials,
            "collapses": tally.collapses,
        }
        row |= _cells(tally.probability, "probability", "low", "high")
        row |= {word.value: tally.verdicts[word] for word in (Verdict.UNSETTLED, Verdict.FAILED)}
        if experiment.subject.is_game:
            row |= _cells(tally.collapses_a_game, "mean_collapses", "mean_low", "mean_high")
        rows.append(row)
    return rows


def summary_text(experiment: Experiment, rows: Sequence[dict[str, Any]]) -> str:
    lines = [csv_line(rows[0])]
    for row in rows:
        cells = (_level_cell(v) if key in experiment.factors else v for key, v in row.items())
        lines.append(csv_line(cells))
    return "".join(lines)


def _cells(estimate: Estimate | None, *names: str) -> dict[str, float | None]:
    if estimate is None:
        return dict.fromkeys(names)
    numbers = (estimate.value, estimate.low, estimate.high)
    return {name: round(number, _DECIMALS) for name, number in zip(names, numbers, strict=True)}


def _level_cell(level: Any) -> Any:
    return level if is_number(level) else level_text(level)


def _as_text(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    text = " ".join(cell.split())
    return f"'{text}" if text.startswith(_FORMULA_MARKS) else text
