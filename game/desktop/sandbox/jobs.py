"""What the sandbox's screens ask the worker."""

from dataclasses import replace
from pathlib import Path

from game.blocks.config import BlocksConfig
from game.core.rules import Watcher
from game.desktop.blocks.jobs import Stability, stability
from game.desktop.sandbox.mat_placement import MatPlacement
from game.lab.structures import Structure, read_structures
from game.sandbox.events import SandboxState
from game.sandbox.rules import SandboxRules


def stability_on(site: MatPlacement, rules: SandboxRules, state: SandboxState) -> Stability:
    """In the site's coordinates."""
    return stability(rules, replace(state, pieces=site.local_pieces(state.pieces)))


def structures_in(path: Path, config: BlocksConfig, watch: Watcher) -> list[Structure]:
    return read_structures(path, config)
