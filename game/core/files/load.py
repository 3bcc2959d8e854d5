"""Opens a file as documents, telling YAML from JSON by its content."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from game.core.errors import BadInput
from game.core.files.document import Document
from game.core.files.json_text import is_syntax_error, parse_json
from game.core.files.kinds import mix_up_note
from game.core.files.text import read_text
from game.core.files.yaml_text import parse_yaml

MAX_YAML_MB = 4

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_THOUSANDS_POINT = re.compile(r"\.000(?!\d)")
_FIRST_CONTENT = re.compile(r"^[ \t]*+(?!#|//)(\S)", re.MULTILINE)


def read_documents(path: Path) -> Iterator[Document]:
    """Every document of a YAML, JSON or JSON Lines file. An empty file has none."""
    text = read_text(path)
    documents = _parse(text, path)
    if _THOUSANDS_POINT.search(text):
        return (replace(document, has_thousands_point=True) for document in documents)
    return documents


def _parse(text: str, path: Path) -> Iterator[Document]:
    source = str(path)
    first = _FIRST_CONTENT.search(text, 0, MAX_YAML_MB * 2**20)
    if first is None or first[1] not in "{[":
        return iter(_parse_yaml(text, source))
    documents = parse_json(text, source)
    try:
        return itertools.chain([next(documents)], documents)
    except BadInput as error:
        if path.suffix.lower() in _JSON_SUFFIXES or not is_syntax_error(error):
            raise
    # YAML's flow style begins as JSON does.
    return iter(_parse_yaml(text, source))


def read_document(path: Path) -> Document:
    """The only document of a file. An empty file reads as an empty mapping."""
    documents = list(itertools.islice(read_documents(path), 2))
    if len(documents) > 1:
        cause = "a second document starts here, but only one is expected."
        raise documents[1].error((), cause + mix_up_note(documents[0].data))
    return documents[0] if documents else Document({}, str(path))


def _parse_yaml(text: str, source: str) -> list[Document]:
    if len(text) > MAX_YAML_MB * 2**20:
        raise BadInput(f"the file is larger than the limit of {MAX_YAML_MB} MB for YAML", source)
    return parse_yaml(text, source)
