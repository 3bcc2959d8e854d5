"""Writes a position of tummple! or of the sandbox as a structure file."""

from pathlib import Path

from game.blocks.config import BlocksConfig
from game.desktop.blocks.jobs import HasPieces
from game.lab.structures import save_structure, structure_of_position


def save_position(path: Path, config: BlocksConfig, state: HasPieces) -> None:
    save_structure(structure_of_position(path.stem, state.pieces, config), path)
