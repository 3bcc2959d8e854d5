"""Structure files: reading, checking and writing them. docs/lab.md describes the format."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from game.blocks import limits
from game.blocks.bodies import body_of
from game.blocks.config import BlocksConfig
from game.blocks.pieces import Kind, Piece, tump_size_mm
from game.core.config import load_config
from game.core.errors import BadInput
from game.core.files.document import Document
from game.core.files.keep import written_whole
from game.core.files.load import read_documents
from game.core.files.models import Model, problem, validate
from game.core.paths import user_path
from game.lab.files import find_file, yaml_text
from game.tummple.game import GAME as TUMMPLE
from physics import Body, Vector, yaw_quat

MAX_NAME_LENGTH = 1000

_WRITTEN_DECIMALS = 9
_MOST_YAW_DEG = 1e9

Side = Literal["wide", "small", "upright"]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
Rules = Sequence[str | Path | Mapping[str, Any]]
_Place = Annotated[float, Field(ge=-limits.FURTHEST_MM, le=limits.FURTHEST_MM)]
_Length = Annotated[float, Field(ge=limits.SHORTEST_SIDE_MM, le=limits.LONGEST_SIDE_MM)]


@dataclass(frozen=True)
class Structure:
    """Pieces, each with its index as its id, and the rules that give their weight and friction."""

    name: str
    pieces: tuple[Piece, ...]
    config: BlocksConfig = field(repr=False)

    @property
    def bodies(self) -> list[Body]:
        return [body_of(piece, self.config) for piece in self.pieces]


class PieceEntry(Model):
    kind: Literal["base", "brick", "white", "yellow"]
    at: tuple[_Place, _Place, _Place]
    side: Side | None = None
    size: tuple[_Length, _Length, _Length] | None = None
    yaw: Annotated[float, Field(ge=-_MOST_YAW_DEG, le=_MOST_YAW_DEG)] | None = None
    quat: tuple[float, float, float, float] | None = None
    fixed: bool = False
    name: Name | None = None

    @model_validator(mode="after")
    def _has_one_meaning(self) -> Self:
        if self.quat and self.yaw:
            raise problem("a piece is turned by yaw or by quat, not by both", "quat")
        if self.quat and not limits.is_a_turn(self.quat):
            raise problem("this is no turn: a quaternion's length is about 1", "quat")
        if not Kind(self.kind).is_tump:
            return self
        if self.side:
            raise problem("only a box has a side to lie on; turn a tump with quat", "side")
        if self.size and self.size != tump_size_mm(self.size[2]):
            raise problem("a tump's size is its diameter twice, then its radius", "size")
        return self


class StructureEntry(Model):
    name: Name | None = None
    pieces: Annotated[tuple[PieceEntry, ...], Field(min_length=1, max_length=limits.MOST_PIECES)]
    expect: Any = None
    source: Any = None


def config_of(rules: Rules = ()) -> BlocksConfig:
    """tummple!'s configuration, with presets, rules files or mappings laid over it."""
    listed: Rules = [rules] if isinstance(rules, str | Path | Mapping) else rules
    layers = [Document(dict(r), "rules") if isinstance(r, Mapping) else r for r in listed]
    return config_from(layers)


def config_from(layers: Sequence[str | Path | Document]) -> BlocksConfig:
    config = load_config(TUMMPLE, layers)
    assert isinstance(config, BlocksConfig)
    return config


def load_structures(file: str | Path, rules: Rules = ()) -> list[Structure]:
    """Every structure of a file, or the ready-made one of that name."""
    return read_structures(find_file(file, "structures"), config_of(rules))


def load_structure(file: str | Path, rules: Rules = ()) -> Structure:
    """The only structure of a file, or the ready-made one of that name."""
    return read_structure(find_file(file, "structures"), config_of(rules))


def build_structure(
    pieces: Sequence[Mapping[str, Any]], name: str = "structure", rules: Rules = ()
) -> Structure:
    """`pieces` are written as in a structure file."""
    return parse_structure(Document({"pieces": list(pieces)}, name), config_of(rules), name)


def structure_of_position(name: str, pieces: Sequence[Piece], config: BlocksConfig) -> Structure:
    """What stands on the table in a game of tummple! or in the sandbox: `state.pieces`."""
    numbered = (replace(piece, id=index, holding_force=()) for index, piece in enumerate(pieces))
    return Structure(name, tuple(numbered), config)


def read_structures(path: Path, config: BlocksConfig) -> list[Structure]:
    documents = list(structure_documents(path))
    names = [f"{path.stem}-{number}" for number in range(1, len(documents) + 1)]
    names = names if len(documents) > 1 else [path.stem]
    return [
        parse_structure(each, config, name) for each, name in zip(documents, names, strict=True)
    ]


def read_structure(path: Path, config: BlocksConfig) -> Structure:
    return parse_structure(only_document(path), config, path.stem)


def only_document(path: Path) -> Document:
    first, *others = structure_documents(path)
    if others:
        raise others[0].error((), "a second structure starts here, but only one is expected")
    return first


def structure_documents(path: Path) -> Iterator[Document]:
    """At least one. Structures may follow one another, or stand in a list."""
    is_empty = True
    for document in read_documents(path):
        is_list = isinstance(document.data, list)
        for each in map(document.part, range(len(document.data))) if is_list else [document]:
            is_empty = False
            yield each
    if is_empty:
        raise BadInput("the file holds no structure", path)


def parse_structure(document: Document, config: BlocksConfig, default_name: str) -> Structure:
    entry = validate(StructureEntry, document)
    for index, piece in enumerate(entry.pieces):
        if piece.side and piece.size and piece.size != _size_mm(piece, config, piece.side):
            cause = "this size is not that of the side; give one or the other"
            raise document.error(("pieces", index, "size"), cause)
    pieces = tuple(_piece(index, piece, config) for index, piece in enumerate(entry.pieces))
    if overlap := limits.first_overlap(config, pieces):
        raise document.error(("pieces", overlap[0]), overlap[1])
    return Structure(entry.name or default_name, pieces, config)


def save_structure(structure: Structure, file: str | Path) -> None:
    """Writes JSON if the name ends in .json or .jsonl, and otherwise YAML. Replaces the file."""
    path = user_path(file)
    if not structure.pieces:
        raise BadInput("a structure needs at least one piece", path)
    data = structure_data(structure)
    is_json = path.suffix.lower() in (".json", ".jsonl")
    with written_whole(path) as draft:
        draft.write_text(json.dumps(data) + "\n" if is_json else yaml_text(data), encoding="utf-8")


def structure_data(structure: Structure) -> dict[str, Any]:
    """As a structure file holds it."""
    return {"name": structure.name, "pieces": [_entry(piece) for piece in structure.pieces]}


def extents_mm(size_mm: Vector, side: Side) -> Vector:
    """Along x, y and z, of a box that lies on that side at yaw 0."""
    length, width, height = size_mm
    turned = {"small": (length, height, width), "upright": (width, height, length)}
    return turned.get(side, size_mm)


def _size_mm(entry: PieceEntry, config: BlocksConfig, side: Side) -> Vector:
    if Kind(entry.kind).is_tump:
        return tump_size_mm(config.tumps.radius_mm)
    return extents_mm((config.base if entry.kind == "base" else config.bricks).size_mm, side)


def _piece(index: int, entry: PieceEntry, config: BlocksConfig) -> Piece:
    size_mm = entry.size or _size_mm(entry, config, entry.side or "wide")
    quat = entry.quat or yaw_quat((entry.yaw or 0) % 360)
    return Piece(index, Kind(entry.kind), size_mm, entry.at, quat, entry.fixed)


def _entry(piece: Piece) -> dict[str, Any]:
    entry: dict[str, Any] = {"kind": piece.kind.value}
    entry |= {"size": list(map(_tidy, piece.size_mm)), "at": list(map(_tidy, piece.at_mm))}
    x, y, z, w = piece.quat
    if x or y:
        entry["quat"] = list(map(_tidy, piece.quat))
    else:
        entry["yaw"] = _tidy(round(math.degrees(2 * math.atan2(z, w)), 6) % 360)
    return entry | ({"fixed": True} if piece.fixed else {})


def _tidy(number: float) -> float:
    rounded = round(float(number), _WRITTEN_DECIMALS)
    return int(rounded) if rounded.is_integer() else rounded
