"""The user's folder of records."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path

from game.core.errors import BadInput
from game.core.files.keep import unused_path
from game.core.paths import records_folder, user_data_folder
from game.core.records.format import SUFFIX
from game.core.records.lines import GameFinder
from game.core.records.notes import notes_path
from game.core.records.reader import Record, read_record
from game.core.records.writer import refuse_existing, refuse_if_open

_ELSEWHERE = "records-elsewhere.txt"
# What Windows bars, so that a record can be copied to any system.
_NOT_IN_A_NAME = '\\/:*?"<>|'


def new_record_path(game_name: str) -> Path:
    return unused_path(records_folder(), f"{game_name}-{time.strftime('%Y-%m-%d-%H%M%S')}", SUFFIX)


def remember(path: Path) -> None:
    """Lets the library find a record that is kept outside its folder."""
    path = path.resolve()
    if path.parent != records_folder().resolve() and path not in _kept_elsewhere():
        with contextlib.suppress(OSError):
            user_data_folder().mkdir(parents=True, exist_ok=True)
            with (user_data_folder() / _ELSEWHERE).open("ab") as file:
                file.write(os.fsencode(path) + b"\n")


def record_paths() -> list[Path]:
    """The user's records, the one played last first."""
    dated = []
    for path in {*records_folder().glob(f"*{SUFFIX}"), *_kept_elsewhere()}:
        with contextlib.suppress(OSError):
            dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def recent_records(find_game: GameFinder) -> Iterator[Record]:
    """The records that can be read, the one played last first."""
    for path in record_paths():
        with contextlib.suppress(BadInput):
            yield read_record(path, find_game)


def rename_record(path: Path, name: str) -> Path:
    """Within its folder, together with its notes. Gives the new path."""
    stem = name.strip().removesuffix(SUFFIX)
    if not stem or stem.startswith(".") or set(stem) & set(_NOT_IN_A_NAME):
        barred = " ".join(_NOT_IN_A_NAME)
        raise BadInput(f"a name cannot be empty, begin with a dot, or hold any of {barred}")
    new = path.with_name(stem + SUFFIX)
    refuse_if_open(path)
    try:
        with contextlib.ExitStack() as undo:
            for old, target in ((path, new), (notes_path(path), notes_path(new))):
                # Some disks take a name in other capitals for the same file.
                if not (old.exists() and target.exists() and old.samefile(target)):
                    refuse_existing(target)
                if old is path or old.exists():
                    undo.callback(old.rename(target).rename, old)
            undo.pop_all()
    except OSError as error:
        raise BadInput(f"cannot be renamed: {error.strerror}", path) from None
    remember(new)
    return new


def delete_record(path: Path) -> None:
    """With its notes."""
    refuse_if_open(path)
    try:
        path.unlink(missing_ok=True)
        notes_path(path).unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"cannot be deleted: {error.strerror}", error.filename) from None


def _kept_elsewhere() -> list[Path]:
    try:
        lines = (user_data_folder() / _ELSEWHERE).read_bytes().splitlines()
    except OSError:
        return []
    return [Path(os.fsdecode(line)) for line in lines if line]
