"""JSON and JSON Lines, without duplicate keys."""

import functools
import json
from collections.abc import Iterator
from typing import Any

from game.core.errors import BadInput
from game.core.files.document import MAX_DEPTH, TOO_DEEP, Document, Location, Spot, normal_key
from game.core.files.yaml_text import parse_yaml
from game.core.words import shortened

_COMMENT_MARKS = ("#", "//")
# The commas and brackets of the text bound its values before any memory is spent on them.
MAX_JSON_VALUES = 2_000_000


def is_blank(line: str) -> bool:
    """Whether a line is empty or a comment."""
    content = line.lstrip()
    return not content or content.startswith(_COMMENT_MARKS)


def parse_json(text: str, source: str, first_line: int = 1) -> Iterator[Document]:
    """Each value in the text, whether they stand one to a line or are spread over many."""
    if sum(map(text.count, ",[{\n")) > MAX_JSON_VALUES:
        raise BadInput(f"more than {MAX_JSON_VALUES:,} values", source)
    # A JSON string cannot span lines, so a comment line is never part of one.
    text = "\n".join("" if is_blank(line) else line for line in text.split("\n")).rstrip()
    start = 0
    line = first_line
    while start < len(text):
        if text[start].isspace():
            end = start + 1
        else:
            document, end = _document(text, start, source, line)
            yield document
        line += text.count("\n", start, end)
        start = end


def _document(text: str, start: int, source: str, line: int) -> tuple[Document, int]:
    try:
        data, end = _DECODER.raw_decode(text, start)
        _check_depth(data, MAX_DEPTH)
    except json.JSONDecodeError as error:
        raise _syntax_error(error, start, source, line) from None
    except RecursionError:
        raise BadInput(TOO_DEEP, source, f"line {line}") from None
    except _DuplicateKey as error:
        raise _duplicate_error(error, text[start:], source, line) from None
    except ValueError:
        raise BadInput("a number has too many digits", source, f"line {line}") from None

    @functools.cache
    def spots() -> dict[Location, Spot]:
        # The json module keeps no lines, but JSON is also YAML, but for a few escapes.
        try:
            return parse_yaml(text[start:end].replace("\t", " "), source, line)[0].spots()
        except (BadInput, IndexError):
            return {}

    return Document(data, source, line, spots), end


def _duplicate_error(error: Exception, text: str, source: str, line: int) -> BadInput:
    try:
        parse_yaml(text.replace("\t", " "), source, line)
    except BadInput as located:
        if located.cause.startswith(str(error)):
            return located
    return BadInput(str(error), source, f"line {line}")


def _syntax_error(error: json.JSONDecodeError, start: int, source: str, line: int) -> BadInput:
    lines_in = error.doc.count("\n", start, error.pos)
    if (
        lines_in
        and error.doc.startswith('{"', start)
        and error.doc.startswith("\n{", error.pos - 1)
    ):
        return BadInput("this line of JSON ends too soon", source, f"line {line + lines_in - 1}")
    place = f"line {line + lines_in}, column {error.colno}"
    return BadInput(f"this is not valid JSON: {error.msg.removesuffix(' at')}", source, place)


def _check_depth(value: Any, allowed: int) -> None:
    if allowed < 0:
        raise RecursionError
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            if type(inner) is dict or type(inner) is list:
                _check_depth(inner, allowed - 1)


class _DuplicateKey(Exception):
    pass


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen = set()
    for key, _ in pairs:
        if normal_key(key) in seen:
            raise _DuplicateKey(f"the key {shortened(key)!r} is given twice")
        seen.add(normal_key(key))
    return dict(pairs)


_DECODER = json.JSONDecoder(object_pairs_hook=_mapping)
