"""What the viewer and the library ask of the worker. Nothing here imports Panda3D."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from game.catalog import find_game
from game.core.game import MatchSetup
from game.core.records.library import recent_records
from game.core.records.reader import read_record
from game.core.rules import Result, Watcher
from game.desktop.frontend.jobs import Reading

MOST_GRAPH_POINTS = 2000
_REPORT_EVERY_S = 0.5


@dataclass(frozen=True)
class Summary:
    path: Path
    setup: MatchSetup
    actions: int
    result: Result | None


def summarise(path: Path, watch: Watcher) -> Summary:
    record = read_record(path, find_game)
    return Summary(path, record.setup, len(record.steps), record.result)


def latest_unfinished(watch: Watcher) -> Summary | None:
    for record in recent_records(find_game):
        watch(None)  # Lets the search be dropped.
        if record.can_go_on:
            return Summary(record.file.path, record.setup, len(record.steps), None)
    return None


def measure_game(
    path: Path, read: Callable[[Any, Any], Sequence[Reading]], watch: Watcher
) -> list[tuple[int, Sequence[Reading]]]:
    """Reports the graph's readings in batches. Gives the last batch."""
    record = read_record(path, find_game)
    rules, count = record.setup.rules(), len(record.steps)
    stride = count // MOST_GRAPH_POINTS + 1
    batch, reported_s = [], time.monotonic()
    for done in sorted({*range(1, count + 1, stride), count} - {0}):
        batch.append((done, read(rules, record.steps[done - 1].after)))
        if time.monotonic() - reported_s > _REPORT_EVERY_S:
            watch(batch)
            batch, reported_s = [], time.monotonic()
    return batch
