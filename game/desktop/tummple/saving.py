"""Writes a position of tummple! or of the sandbox as a structure file."""

from pathlib import Path

from game.desktop.tummple.questions import HasPieces
from game.lab.structures import save_structure, structure_of_position
from game.tummple.config import Config


def save_position(path: Path, config: Config, state: HasPieces) -> None:
    save_structure(structure_of_position(path.stem, state.pieces, config), path)
