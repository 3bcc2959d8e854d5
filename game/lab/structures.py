"""Structures, and reading and writing their files. docs/lab.md describes the format."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from game.blocks import limits
from game.blocks.bodies import body_of, physics_settings
from game.blocks.config import BlocksConfig
from game.blocks.pieces import Piece
from game.core.config import load_config
from game.core.errors import BadInput
from game.core.files.document import Document
from game.core.files.keep import written_whole
from game.core.files.load import read_documents
from game.core.files.models import Model, validate
from game.core.paths import user_path
from game.lab.files import find_file, yaml_text
from game.lab.formats import FOREIGN_SUFFIXES, MJCF_SUFFIXES, imported_document
from game.lab.formats.imported import ImportedDocument
from game.lab.formats.options import AS_WRITTEN, Plane, ReadingOptions
from game.lab.piece_entries import Name, PieceEntry, entry_of, piece_of
from game.lab.settling import has_only_small_overlaps, settled, settling_note
from game.tummple.game import GAME as TUMMPLE
from physics import Body, PhysicsSettings

SUFFIXES = (".yaml", ".yml", ".json", ".jsonl", *FOREIGN_SUFFIXES)

Rules = Sequence[str | Path | Mapping[str, Any]]


@dataclass(frozen=True)
class Structure:
    """Pieces, each with its index as its id, and the rules that give their weight and friction."""

    name: str
    pieces: tuple[Piece, ...]
    config: BlocksConfig = field(repr=False)
    in_plane_xz: bool = False
    piece_names: Mapping[int, str] = field(default_factory=dict, repr=False, compare=False)
    # What its file changes in the rules. `config` has that already.
    own_rules: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    settled_mm: float | None = None  # The furthest that settling moved a corner.
    notes: tuple[str, ...] = field(default=(), compare=False)  # How it was read.
    warnings: tuple[str, ...] = field(default=(), compare=False)  # What could not be kept.

    @property
    def bodies(self) -> list[Body]:
        return [body_of(piece, self.config) for piece in self.pieces]

    @property
    def settings(self) -> PhysicsSettings:
        return physics_settings(self.config, self.in_plane_xz)

    def _repr_png_(self) -> bytes:
        """What a notebook shows."""
        from game.lab.drawings import structure_png

        return structure_png(self)


class StructureEntry(Model):
    name: Name | None = None
    pieces: Annotated[tuple[PieceEntry, ...], Field(min_length=1, max_length=limits.MOST_PIECES)]
    plane: Plane | None = None
    rules: dict[str, Any] | None = None
    expect: Any = None
    source: Any = None


def config_of(rules: Rules = ()) -> BlocksConfig:
    """tummple!'s configuration, with presets, rules files or mappings laid over it."""
    return config_from(_layers(rules))


def config_from(layers: Sequence[str | Path | Document]) -> BlocksConfig:
    config = load_config(TUMMPLE, layers)
    assert isinstance(config, BlocksConfig)
    return config


def own_rules(structure: Document) -> list[Document]:
    """What a structure changes in the rules, as a layer to go under the user's."""
    return [structure.part("rules")] if structure.trace(("rules",))[0] else []


def load_structures(file: str | Path, rules: Rules = (), **options: Any) -> list[Structure]:
    """Every structure of a file, or the ready-made one of that name.

    The options are `unit`, `up`, `concave`, `fixed`, `settle` and `plane`, as the flags are.
    """
    return _read(find_file(file, "structures"), [], _layers(rules), _options(options))


def load_structure(file: str | Path, rules: Rules = (), **options: Any) -> Structure:
    """The only structure of a file, or the ready-made one of that name."""
    path, reading = find_file(file, "structures"), _options(options)
    document = only_document(path, reading)
    config = config_from([*own_rules(document), *_layers(rules)])
    return parse_structure(document, config, path.stem, reading)


def read_structures(
    path: Path, config: BlocksConfig, options: ReadingOptions = AS_WRITTEN
) -> list[Structure]:
    """A structure's own rules go over `config`."""
    return _read(path, [Document(config.model_dump(mode="json"), "rules")], [], options)


def build_structure(
    pieces: Sequence[Mapping[str, Any]], name: str = "structure", rules: Rules = (), **options: Any
) -> Structure:
    """`pieces` are written as in a structure file."""
    document, reading = Document({"pieces": as_read(list(pieces))}, name), _options(options)
    check_no_conversion(document, reading)
    return parse_structure(document, config_of(rules), name, reading)


def structure_of_position(name: str, pieces: Sequence[Piece], config: BlocksConfig) -> Structure:
    """What stands on the table in a game of tummple! or in the sandbox: `state.pieces`."""
    numbered = (replace(piece, id=index, holding_force=()) for index, piece in enumerate(pieces))
    return Structure(name, tuple(numbered), config)


def only_document(path: Path, options: ReadingOptions) -> Document:
    first, *others = _documents(path, options)
    if others:
        raise others[0].error((), "a second structure starts here, but only one is expected")
    return first


def check_no_conversion(document: Document, options: ReadingOptions) -> None:
    if options.unit not in (None, "mm") or options.up not in (None, "z"):
        cause = "our own format is in millimetres with z up; unit and up are for other formats"
        raise BadInput(cause, document.source)


def parse_structure(
    document: Document, config: BlocksConfig, default_name: str, options: ReadingOptions
) -> Structure:
    entry = validate(StructureEntry, document)
    imported = document if isinstance(document, ImportedDocument) else None
    written = Structure(
        entry.name or default_name,
        _pieces(entry, document, config),
        config,
        in_plane_xz=entry.plane is not None,
        piece_names={index: each.name for index, each in enumerate(entry.pieces) if each.name},
        own_rules=entry.rules or {},
        notes=imported.notes if imported else (),
        warnings=imported.warnings if imported else (),
    )
    try:
        structure = prepared(written, options)
    except BadInput as refusal:
        raise document.error((), refusal.cause) from None
    if overlap := limits.first_overlap(config, structure.pieces, structure.piece_names):
        is_mendable = not options.settle and has_only_small_overlaps(structure.bodies)
        advice = "; --settle, or settle: true, closes such small overlaps" if is_mendable else ""
        raise document.error(("pieces", overlap[0]), overlap[1] + advice)
    return structure


def prepared(structure: Structure, options: ReadingOptions) -> Structure:
    """With pieces fixed, kept in a plane, and settled, as the options ask."""
    pieces = structure.pieces
    if max(options.fixed, default=0) >= len(pieces):
        cause = f"there is no piece {max(options.fixed)} to fix: they are numbered 0 to "
        raise BadInput(f"{cause}{len(pieces) - 1}")
    if options.fixed or options.plane:
        in_plane_xz = structure.in_plane_xz or options.plane is not None
        structure = replace(
            structure, pieces=_fixed(pieces, options.fixed), in_plane_xz=in_plane_xz
        )
    if not options.settle:
        return structure
    bodies, moves_mm = settled(structure.bodies, structure.settings)
    pieces = tuple(
        replace(piece, at_mm=body.at, quat=body.quat)
        for piece, body in zip(structure.pieces, bodies, strict=True)
    )
    notes = (*structure.notes, settling_note(moves_mm))
    return replace(structure, pieces=pieces, settled_mm=max(moves_mm), notes=notes)


def save_structure(structure: Structure, file: str | Path) -> None:
    """Writes MJCF for .xml, JSON for .json or .jsonl, and otherwise YAML. Replaces the file."""
    save_structures([structure], user_path(file))


def save_structures(structures: Sequence[Structure], path: Path) -> None:
    suffix = path.suffix.lower()
    if not all(structure.pieces for structure in structures):
        raise BadInput("a structure needs at least one piece", path)
    if suffix in MJCF_SUFFIXES:
        from game.lab.formats.mjcf_writer import mjcf_text

        [structure] = structures
        text = mjcf_text(structure)
    elif suffix in FOREIGN_SUFFIXES:
        raise BadInput("a structure is saved as .yaml, as .json, or as MJCF's .xml", path)
    elif suffix in (".json", ".jsonl"):
        lines = (json.dumps(structure_data(each), ensure_ascii=False) for each in structures)
        text = "\n".join(lines) + "\n"
    else:
        text = "---\n".join(yaml_text(structure_data(each)) for each in structures)
    with written_whole(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace")


def structure_data(structure: Structure) -> dict[str, Any]:
    """As a structure file holds it."""
    data: dict[str, Any] = {"name": structure.name}
    if structure.in_plane_xz:
        data["plane"] = "xz"
    if structure.own_rules:
        data["rules"] = dict(structure.own_rules)
    names = structure.piece_names
    return data | {"pieces": [entry_of(piece, names.get(piece.id)) for piece in structure.pieces]}


def as_read(value: Any) -> Any:
    """A notebook's tuples, ranges, arrays, paths and structures, as a file would give them."""
    if isinstance(value, Mapping):
        return {str(key): as_read(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_read(inner) for inner in value]
    if isinstance(value, Path):
        return str(value)
    if isinstance(value, Structure):
        return structure_data(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _layers(rules: Rules) -> list[str | Path | Document]:
    listed: Rules = [rules] if isinstance(rules, str | Path | Mapping) else rules
    return [Document(dict(r), "rules") if isinstance(r, Mapping) else r for r in listed]


def _options(options: Mapping[str, Any]) -> ReadingOptions:
    return validate(ReadingOptions, Document(as_read(options), "the options"))


def _read(
    path: Path,
    under: Sequence[str | Path | Document],
    over: Sequence[str | Path | Document],
    options: ReadingOptions,
) -> list[Structure]:
    """`under` and `over` are the rules that go under and over a structure's own."""
    usual = config_from([*under, *over])
    documents = list(_documents(path, options))
    structures = []
    for number, document in enumerate(documents, 1):
        own = own_rules(document)
        config = config_from([*under, *own, *over]) if own else usual
        name = f"{path.stem}-{number}" if len(documents) > 1 else path.stem
        structures.append(parse_structure(document, config, name, options))
    return structures


def _documents(path: Path, options: ReadingOptions) -> Iterator[Document]:
    """At least one. Structures may follow one another, or stand in a list."""
    if imported := imported_document(path, options):
        yield imported
        return
    is_empty = True
    for document in read_documents(path):
        check_no_conversion(document, options)
        is_list = isinstance(document.data, list)
        for each in map(document.part, range(len(document.data))) if is_list else [document]:
            is_empty = False
            yield each
    if is_empty:
        raise BadInput("the file holds no structure", path)


def _pieces(entry: StructureEntry, document: Document, config: BlocksConfig) -> tuple[Piece, ...]:
    counts = [(len(each.vertices or ()), each.group) for each in entry.pieces]
    if crowded := limits.first_too_many(counts):
        raise document.error(("pieces", crowded[0]), crowded[1])
    pieces = []
    velocities = {e.group: e.velocity_mm_s for e in entry.pieces if e.group and e.velocity_mm_s}
    for index, each in enumerate(entry.pieces):
        try:
            piece = piece_of(index, each, config)
        except ValueError as flaw:
            key, cause = flaw.args
            raise document.error(("pieces", index, key), cause) from None
        if each.group in velocities:
            piece = replace(piece, velocity_mm_s=velocities[each.group])
        if each.velocity_mm_s not in (None, piece.velocity_mm_s):
            cause = "the pieces of a group are one body, and have one velocity"
            raise document.error(("pieces", index, "velocity_mm_s"), cause)
        pieces.append(piece)
    glued = _fixed(pieces, ())
    if moving := [piece.id for piece in glued if piece.fixed and any(piece.velocity_mm_s)]:
        raise document.error(("pieces", moving[0], "velocity_mm_s"), "a fixed piece cannot move")
    return glued


def _fixed(pieces: Sequence[Piece], ids: Sequence[int]) -> tuple[Piece, ...]:
    """With these fixed too, and each group that has a fixed piece."""
    groups = {piece.group for piece in pieces if piece.fixed or piece.id in ids} - {None}
    return tuple(
        replace(piece, fixed=True) if piece.id in ids or piece.group in groups else piece
        for piece in pieces
    )
