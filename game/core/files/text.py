"""Bytes to text, however the file was saved."""

import functools
import json
import logging
import os
from pathlib import Path

from game.core.errors import BadInput

MAX_FILE_MB = 64
_ANY_BYTES = "latin-1"
# It takes a file that holds only a byte-order mark for a failure, and would print so.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


class Unreadable(BadInput):
    """The file may be sound, but the system would not give it to us."""


def read_text(path: Path) -> str:
    return decode(read_bytes(path), path)


def read_bytes(path: Path) -> bytes:
    # A pipe can be read only once, but may be asked for again.
    is_pipe = os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113
    return _read_once(path) if is_pipe else _read(path)


def _read(path: Path) -> bytes:
    limit_bytes = MAX_FILE_MB * 2**20
    try:
        if path.is_dir():
            raise BadInput("this is a folder, not a file", path)
        with path.open("rb") as file:
            content = file.read(limit_bytes + 1)
    except FileNotFoundError:
        raise BadInput("there is no such file", path) from None
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}", path) from None
    if len(content) > limit_bytes:
        raise BadInput(f"the file is larger than the limit of {MAX_FILE_MB} MB", path)
    return content


_read_once = functools.lru_cache(maxsize=4)(_read)


def decode(content: bytes, source: object) -> str:
    """Text with plain line feeds."""
    from bs4 import UnicodeDammit  # Slow to import, and our own files do without.

    # Tried in order on the whole file. Libraries that guess misread short or mostly plain files.
    decoded = UnicodeDammit(content, [json.detect_encoding(content), "cp1252", _ANY_BYTES])
    text = decoded.unicode_markup or ""
    if decoded.original_encoding == _ANY_BYTES or "\0" in text:
        raise BadInput("this is not a text file in UTF-8, UTF-16 or Windows-1252", source)
    # Joined files carry a mark at each joint, and old editors end a file with Ctrl-Z.
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")
    return text.removeprefix("\ufeff").rstrip("\x1a")
