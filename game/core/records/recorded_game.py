"""A turn manager together with the record that it writes."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from game.core.errors import BadInput
from game.core.game import MatchSetup
from game.core.records.library import new_record_path
from game.core.records.lines import GameFinder
from game.core.records.reader import MISFIT
from game.core.records.writer import RecordWriter
from game.core.turns import Step, TurnManager


@dataclasses.dataclass(frozen=True)
class RecordedGame:
    manager: TurnManager
    writer: RecordWriter
    notice: str = ""

    @classmethod
    def begin(cls, setup: MatchSetup, path: Path | None = None, steps: Sequence[Step] = ()) -> Self:
        """A new record, by default in the user's folder. With `steps`, it starts after them."""
        writer = RecordWriter.create(path or new_record_path(setup.game.name), setup)
        for step in steps:
            writer.played(step)
        return cls(TurnManager(setup, steps, writer), writer)

    @classmethod
    def resume(cls, path: Path, find_game: GameFinder) -> Self:
        record, writer = RecordWriter.reopen(path, find_game)
        for number, player in enumerate(record.setup.players, 1):
            if player.bot and player.bot not in record.setup.game.bots and not record.result:
                writer.close()
                cause = (
                    f"{player.bot!r} is not one of our bots, and a record never loads code. "
                    "Name it again: tabletop resume FILE --bot bot:FILE.py:CLASS"
                )
                raise BadInput(cause, path, f"player {number}")
        manager = TurnManager(record.setup, record.steps, writer)
        try:
            if manager.result is None and not manager.choices():
                raise ValueError("nothing can be played")
        except MISFIT:
            writer.close()
            cause = "the game cannot go on from here; replay --verify names the damaged line"
            raise BadInput(cause, path, f"line {record.file.lines[-1][0]}") from None
        return cls(manager, writer, record.file.warning)

    def close(self) -> None:
        self.writer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
