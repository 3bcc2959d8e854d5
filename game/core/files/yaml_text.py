"""YAML 1.2 values from the parser's events.

PyYAML's own constructor keeps the last of two equal keys, reads `no` as false, `010` as 8 and
`1e-3` as text, and expands aliases without limit. Building from events avoids all of that.
"""

import itertools
import re
from collections.abc import Iterator
from typing import Any

import yaml

from game.core.errors import BadInput
from game.core.files.document import (
    MAX_DEPTH,
    MAX_VALUES,
    TOO_DEEP,
    Document,
    FilePlace,
    Location,
    normal_key,
)
from game.core.words import shortened

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
# `True` and `yes` stay as typed: a name keeps its spelling, and a switch still reads them.
_CONSTANTS = {"true": True, "false": False} | dict.fromkeys(("", "~", "null", "Null", "NULL"))
_TAGS = {None, "!"} | {
    f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "seq", "map")
}
# What a comma leaves of `(0, 0, 7.5)` inside other brackets.
_ROUND_LIST = re.compile(rf"\(\s*{_FLOAT.pattern}")
_MERGE_KEY = "<<"
_TABS_BEFORE_NOTHING = re.compile(r"^ *+\t[ \t]*+(?=#|$)", re.MULTILINE)
# Text pasted from a web page has no-break spaces where YAML needs plain ones.
_PASTED_SPACES = re.compile(r"(?:^ *+(?:- ++)?|^ *+-|[:,])\xa0[ \xa0]*+", re.MULTILINE)


def parse_yaml(text: str, source: str, first_line: int = 1) -> list[Document]:
    """Each document in the text that is not empty."""
    text = _PASTED_SPACES.sub(lambda found: found[0].replace("\xa0", " "), text)
    text = _TABS_BEFORE_NOTHING.sub(lambda found: " " * len(found[0]), text)
    events = yaml.parse(text, _LOADER)
    builder = _Builder(events, source, first_line)
    try:
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        documents = [builder.document() for _ in starts]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, source, first_line) from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.encode()[: error.position].count(b"\n")
        raise BadInput("a control character is not allowed here", source, f"line {line}") from None
    return [document for document in documents if document.data is not None]


def _syntax_error(error: yaml.MarkedYAMLError, text: str, source: str, first: int) -> BadInput:
    index = error.problem_mark.line if error.problem_mark else 0
    line = (text.split("\n")[index:] or [""])[0]
    if "\t" in line[: len(line) - len(line.lstrip())]:
        cause = "a tab cannot indent YAML; use spaces"
    elif "nesting depth" in str(error.problem):
        cause = TOO_DEEP  # The parser looks ahead, and may meet its own limit before we meet ours.
    elif advice := _advice(error, text.split("\n")):
        index, cause = advice
    else:
        cause = f"this is not valid YAML: {error.problem}"
        if error.context and error.context_mark and error.context_mark.line != index:
            cause += f" ({error.context} that starts on line {first + error.context_mark.line})"
    return BadInput(cause, source, f"line {first + index}")


def _advice(error: yaml.MarkedYAMLError, lines: list[str]) -> tuple[int, str] | None:
    """The index of the line at fault and what to do about it, for the slips that are common."""
    marks = [mark for mark in (error.context_mark, error.problem_mark) if mark]
    if not marks or marks[-1].line >= len(lines):
        return None
    for mark in marks:
        if mark.line < len(lines) and lines[mark.line].lstrip().startswith(("```", "~~~")):
            return mark.line, "this line is a Markdown fence; remove it, and the one that pairs it"
    index, column = marks[-1].line, marks[-1].column
    before, rest, problem = lines[index][:column], lines[index][column:], str(error.problem)
    if "quoted scalar" in str(error.context) and re.search("escape|hex", problem):
        return index, "a backslash in double quotes is a code; put the text in 'single quotes'"
    if rest.startswith(":") and re.search(r": +[^\s,\[\]{}][^,\[\]{}]*$", before):
        return index, "text that has a colon needs quotes, as in name: 'Tower: big'"
    if rest.startswith(":") and "mapping values" in problem:
        return index, "this line is indented too far, or the one above lacks its colon"
    if rest[:1] in ("@", "`", "%") and "cannot start" in problem:
        return index, f"text that begins with {rest[0]} needs quotes"
    return None


def _scalar(event: yaml.ScalarEvent) -> Any:
    text = event.value
    if event.style or event.tag == "tag:yaml.org,2002:str":
        return text
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text


def _depth(value: Any) -> int:
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return 1 + max(map(_depth, inner), default=0)
    return 0


class _Builder:
    def __init__(self, events: Iterator[Any], source: str, first_line: int) -> None:
        self._events = events
        self._source = source
        self._first_line = first_line
        self._value_count = 0
        self._is_in_brackets = False
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._spots: dict[Location, FilePlace] = {}

    def document(self) -> Document:
        spots = self._spots = {}
        event = next(self._events)
        return Document(self._value(event, ()), self._source, self._line(event), lambda: spots)

    def _line(self, event: Any) -> int:
        return int(self._first_line + event.start_mark.line)

    def _error(self, event: Any, cause: str) -> BadInput:
        return BadInput(cause, self._source, f"line {self._line(event)}")

    def _count(self, event: Any, values: int, depth: int) -> None:
        self._value_count += values
        if self._value_count > MAX_VALUES:
            raise self._error(event, f"more than {MAX_VALUES:,} values, with aliases expanded")
        if depth > MAX_DEPTH:
            raise self._error(event, TOO_DEEP)

    def _value(self, event: Any, location: Location, line: int = 0) -> Any:
        self._spots[location] = FilePlace(line or self._line(event), getattr(event, "value", ""))
        if isinstance(event, yaml.AliasEvent):
            return self._aliased(event, location)
        if event.tag not in _TAGS:
            raise self._error(event, f"the tag {shortened(event.tag)!r} is not supported")
        counted_before = self._value_count
        self._count(event, 1, len(location))
        if isinstance(event, yaml.ScalarEvent):
            if self._is_in_brackets and not event.style and _ROUND_LIST.fullmatch(event.value):
                raise self._error(event, "a list takes square brackets, as in [0, 0, 7.5]")
            value = _scalar(event)
        else:
            was_in_brackets, self._is_in_brackets = self._is_in_brackets, event.flow_style
            is_list = isinstance(event, yaml.SequenceStartEvent)
            value = self._sequence(location) if is_list else self._mapping(location)
            self._is_in_brackets = was_in_brackets
        if event.anchor:
            self._anchors[event.anchor] = value, self._value_count - counted_before
        return value

    def _aliased(self, event: Any, location: Location) -> Any:
        if event.anchor not in self._anchors:
            cause = f"no anchor {shortened(event.anchor)!r} ends before here"
            raise self._error(event, f"{cause}; text that begins with * needs quotes")
        value, size = self._anchors[event.anchor]
        self._count(event, size, len(location) + _depth(value))
        return value

    def _until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event

    def _sequence(self, location: Location) -> list[Any]:
        events, values = [], []
        for index, event in enumerate(self._until(yaml.SequenceEndEvent)):
            events.append(event)
            values.append(self._value(event, (*location, index)))
        if all(type(value) is int for value in values):
            self._refuse_decimal_comma(events)
        return values

    def _refuse_decimal_comma(self, numbers: list[Any]) -> None:
        """`[0,5, 1]` is three numbers to YAML, but two to much of the world."""
        pairs = [
            (a, b) for a, b in itertools.pairwise(numbers) if a.end_mark.line == b.start_mark.line
        ]
        bare = [(a, b) for a, b in pairs if b.start_mark.column - a.end_mark.column == 1]
        for whole, fraction in bare if len(bare) < len(pairs) else ():
            if isinstance(whole, yaml.ScalarEvent) and getattr(fraction, "value", "").isdecimal():
                a, b = whole.value, fraction.value
                cause = f"{a},{b} could be one number or two; write {a}.{b}, or {a}, {b}"
                raise self._error(whole, cause)

    def _mapping(self, location: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._until(yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error(event, "a key must be a word or a number")
            inner = (*location, normal_key(event.value))
            if inner in self._spots:
                first = self._spots[inner].line
                cause = f"the key {shortened(event.value)!r} is given twice, first on line {first}"
                raise self._error(event, cause)
            mapping[event.value] = self._value(next(self._events), inner, self._line(event))
            if event.value == _MERGE_KEY:
                mapping = self._inherited(event, mapping.pop(_MERGE_KEY)) | mapping
        return mapping

    def _inherited(self, event: Any, parents: Any) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        for parent in parents if isinstance(parents, list) else [parents]:
            if not isinstance(parent, dict):
                raise self._error(event, f"{_MERGE_KEY} can only merge mappings")
            inherited = parent | inherited
        return inherited
