"""Appends to a record, and keeps the game safe in memory when the disk will not."""

import codecs
import io
import os
import sys
from pathlib import Path
from typing import Self

from game.core.errors import BadInput
from game.core.files.text import encoding_of
from game.core.game import MatchSetup
from game.core.records.format import header_line, step_line, undo_line
from game.core.records.lines import GameFinder
from game.core.records.reader import Record, read_record
from game.core.turns import Step


class RecordWriter:
    """A turn manager's recorder. While it is open, no other can write the same file."""

    def __init__(self, path: Path, setup: MatchSetup, lines: list[str]) -> None:
        self.path = path
        # Why the file is behind the game. Empty while all is on disk.
        self.warning = ""
        self._rules = setup.rules()
        self._lines = lines
        self._file: io.FileIO | None = None
        self._encoding = "utf-8"
        self._lines_written = 0
        self._bytes_written = 0
        self._open_line_end = ""

    @classmethod
    def create(cls, path: Path, setup: MatchSetup) -> Self:
        """Starts a record. An existing file is refused; a disk that fails only warns."""
        writer = cls(path, setup, [])
        writer._lines.append(header_line(setup, writer._rules.revision))
        try:
            writer._file = _create(path)
        except OSError as error:
            writer._warn(error)
        writer._flush()
        return writer

    @classmethod
    def reopen(cls, path: Path, find_game: GameFinder) -> tuple[Record, Self]:
        """Reads a record and goes on writing it."""
        file, failure = None, None
        try:
            file = _locked(io.FileIO(path, "r+"), path)
        except OSError as error:
            failure = error
        try:
            # Only now, under the lock, can nobody add a line that we would miss.
            record = read_record(path, find_game)
        except BadInput:
            if file:
                file.close()
            raise
        writer = cls(path, record.setup, [text + "\n" for _, text in record.file.lines])
        if file:
            writer._continue_in(file, record.file.lines[-1][1])
        elif failure:
            writer._warn(failure)
        return record, writer

    def played(self, step: Step) -> None:
        self._lines.append(step_line(len(self._lines), step, self._rules))
        self._flush()

    def undone(self, step_count: int) -> None:
        self._lines.append(undo_line(len(self._lines), step_count))
        self._flush()

    def move_to(self, path: Path) -> None:
        """Writes the whole game to a new file, and goes on there."""
        try:
            file = _create(path)
        except OSError as error:
            raise BadInput(f"cannot be written: {error.strerror}", path) from None
        self.close()
        self.path, self._file = path, file
        self._encoding, self._open_line_end = "utf-8", ""
        self._lines_written = self._bytes_written = 0
        self._flush()

    def close(self) -> None:
        if self._file:
            self._file.close()
            self._file = None

    def _continue_in(self, file: io.FileIO, last_line: str) -> None:
        """Goes on right after the last whole line, in the encoding that the file now has."""
        content = file.readall()
        self._file = file
        self._encoding = _encoding_for_appending(content)
        ending = last_line.encode(self._encoding)
        self._bytes_written = content.rindex(ending) + len(ending)
        self._lines_written = len(self._lines)
        self._open_line_end = "\n"

    def _flush(self) -> None:
        if self._file is None:
            return
        text = self._open_line_end + "".join(self._lines[self._lines_written :])
        pending = rest = text.encode(self._encoding)
        try:
            # Cuts off what a kill or a full disk left of a line.
            self._file.truncate(self._file.seek(self._bytes_written))
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self._warn(error)
            return
        self._lines_written = len(self._lines)
        self._bytes_written += len(pending)
        self._open_line_end = self.warning = ""

    def _warn(self, error: OSError) -> None:
        self.warning = f"{self.path}: the game is not being saved: {error.strerror}"


def refuse_existing(path: Path) -> None:
    if os.path.lexists(path):
        raise BadInput("this file exists already, and a record is never overwritten", path)


def _create(path: Path) -> io.FileIO:
    refuse_existing(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise BadInput("this is a file, not a folder", path.parent) from None
    return _locked(io.FileIO(path, "x"), path)


def _locked(file: io.FileIO, path: Path) -> io.FileIO:
    """Locks the record itself, so that no lock file is left behind by a kill."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # Windows bars readers from locked bytes, so lock one that no record reaches.
            file.seek(2**31 - 2)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            file.seek(0)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        file.close()
        raise BadInput("this game is already open in another window or command", path) from None
    except OSError:
        pass  # Some network folders have no locks. Recording still matters more.
    return file


def _encoding_for_appending(content: bytes) -> str:
    """The file's encoding, in the form that writes no second byte-order mark."""
    encoding = encoding_of(content).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if content.startswith(codecs.BOM_UTF16_LE) else "-be")
    return encoding
