"""What the sandbox's screens ask the worker."""

from dataclasses import replace
from pathlib import Path

from game.core.rules import Watcher
from game.desktop.sandbox.site import Site
from game.desktop.tummple.questions import Stability, stability
from game.lab.structures import Structure, read_structures
from game.sandbox.events import State
from game.sandbox.rules import SandboxRules
from game.tummple.config import Config


def stability_on(site: Site, rules: SandboxRules, state: State) -> Stability:
    """In the site's coordinates."""
    return stability(rules, replace(state, pieces=site.local_pieces(state.pieces)))


def structures_in(path: Path, config: Config, watch: Watcher) -> list[Structure]:
    return read_structures(path, config)
