"""Hands out trials in batches, and gives their rows back in order, whoever ran them."""

import functools
import json
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from game.core.files.document import Document
from game.lab.experiments.array_trials import FEWEST_TRIALS, findings_of, suits_arrays
from game.lab.experiments.experiment import Experiment
from game.lab.experiments.loading import parse_experiment
from game.lab.experiments.repeats import Repeats
from game.lab.experiments.results import result_lines
from game.lab.experiments.trial_pictures import TrialPictures, pictures_of
from game.lab.experiments.trials import Finding, Trial, trial_at, trials_of

# Long enough to be worth sending, and short enough to be no loss when a run is stopped.
_BATCH_S = 0.15
_LARGEST_BATCH = 1000
# A few quick trials are weak evidence, so a batch is at most this many times the last.
_GROWTH = 8
_REMEMBERED_FINDINGS = 256


@dataclass(frozen=True)
class Batch:
    start: int  # The index of its first trial.
    lines: list[str]
    pictures: list[TrialPictures]  # For each trial, if the experiment has any.
    seconds: float


class BatchRunner(Protocol):
    """Whatever runs batches: this process, local workers or a cluster."""

    def capacity(self) -> int:
        """How many batches it should have in hand."""

    def submit(self, plan: str, start: int, stop: int) -> Callable[[], Batch]:
        """Begins `run_batch`. What it returns waits for the result."""


def run_batch(plan: str, start: int, stop: int) -> Batch:
    """Runs the trials from index `start` up to `stop`. `plan` is the experiment, written as JSON.

    A repeat of an earlier trial is not run: its row's findings are left for `RowFile` to fill in.
    """
    experiment = _experiment(plan)
    started_s, count = time.perf_counter(), experiment.trials
    trials: dict[int, Trial] = {}  # By their index.
    originals: dict[int, int] = {}
    spans = {}
    for combination in range(start // count, math.ceil(stop / count)):
        first = combination * count
        spans[combination] = span = range(max(start, first), min(stop, first + count))
        own = trials_of(experiment, combination, range(span.start - first, span.stop - first))
        original = Repeats(experiment, combination).original
        trials.update(zip(span, own, strict=True))
        originals |= {index: first + original(index - first) for index in span}
    distinct = {index: trial for index, trial in trials.items() if originals[index] == index}
    found = dict(zip(distinct, findings_of(experiment, [*distinct.values()]), strict=True))
    lines: list[str] = []
    for combination, span in spans.items():
        lines += result_lines(experiment, combination, [(trials[i], found.get(i)) for i in span])
    pictures = []
    for index, trial in trials.items() if experiment.pictures else ():
        labels = found.get(index) or _finding(plan, originals[index])
        pictures.append(pictures_of(experiment, index + 1, trial, labels))
    return Batch(start, lines, pictures, time.perf_counter() - started_s)


def batches_in_order(experiment: Experiment, workers: BatchRunner, start: int) -> Iterator[Batch]:
    """The rows from trial `start` on. Only a few batches exist at a time, so memory stays flat."""
    plan = json.dumps(experiment.written_out())
    total, trials = experiment.trial_count, experiment.trials
    waiting: deque[tuple[int, Callable[[], Batch]]] = deque()
    size, run_start = 1, start  # A run is of trials that should take about equally long.

    @functools.lru_cache(maxsize=2)
    def is_brief(combination: int) -> bool:
        if experiment.pictures or not experiment.quick:  # Such trials take long, each by itself.
            return False
        return suits_arrays(experiment, experiment.setup(experiment.levels(combination)))

    def goes_on(combination: int) -> bool:
        """Whether a combination is in the run of the one before. Any other may be far slower."""
        are_brief = is_brief(combination - 1) and is_brief(combination)
        return are_brief and not experiment.plays_falls

    while start < total or waiting:
        while start < total and len(waiting) < workers.capacity():
            if start > run_start and not (start % trials or goes_on(start // trials)):
                size, run_start = 1, start
            fair_share = math.ceil((total - start) / workers.capacity())
            wanted = max(min(size, fair_share), FEWEST_TRIALS if is_brief(start // trials) else 1)
            stop, furthest = start + trials - start % trials, min(start + wanted, total)
            while stop < furthest and goes_on(stop // trials):
                stop += trials
            waiting.append((run_start, workers.submit(plan, start, stop := min(stop, furthest))))
            start = stop
        its_run_start, result = waiting.popleft()
        batch = result()
        if its_run_start == run_start:
            fitting = _BATCH_S * len(batch.lines) / max(batch.seconds, 1e-6)
            size = max(1, int(min(fitting, _GROWTH * len(batch.lines), _LARGEST_BATCH)))
        yield batch


@functools.lru_cache(maxsize=_REMEMBERED_FINDINGS)
def _finding(plan: str, index: int) -> Finding:
    """That of a trial whose repeats are drawn. Another worker may have run it first."""
    return trial_at(_experiment(plan), index).run()


@functools.lru_cache(maxsize=2)
def _experiment(plan: str) -> Experiment:
    return parse_experiment(Document(json.loads(plan), "the plan"), Path(), "", {})
