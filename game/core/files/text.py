"""Bytes to text, however the file was saved."""

import codecs
import functools
import os
from pathlib import Path

from game.core.errors import BadInput

MAX_FILE_MB = 64

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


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
        raise BadInput(f"cannot be read: {error.strerror}", path) from None
    if len(content) > limit_bytes:
        raise BadInput(f"the file is larger than the limit of {MAX_FILE_MB} MB", path)
    return content


_read_once = functools.lru_cache(maxsize=4)(_read)


def encoding_of(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # Our files begin with an ASCII character, so UTF-16 without a mark shows as a zero byte.
    if b"\0" in content[:2]:
        return "utf-16-be" if content[0] == 0 else "utf-16-le"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def decode(content: bytes, source: object) -> str:
    """Text with plain line feeds."""
    not_text = BadInput("this is not a text file in UTF-8, UTF-16 or Windows-1252", source)
    try:
        text = content.decode(encoding_of(content))
    except UnicodeDecodeError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    # Joined files carry a mark at each joint, and old editors end a file with Ctrl-Z.
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\n\ufeff", "\n")
    return text.removeprefix("\ufeff").rstrip("\x1a")
