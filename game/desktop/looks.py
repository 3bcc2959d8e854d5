"""What a game's desktop folder supplies, as `LOOK` in its module `look`."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from game.core.game import Terms
from game.core.records.library import remember
from game.core.records.sitting import Sitting
from game.core.turns import Step
from game.desktop.jobs import Hinter, Reading
from game.desktop.render.canvas import Canvas
from game.desktop.scene import Scene
from game.desktop.screen import Screen

if TYPE_CHECKING:
    from game.desktop.app import App

PAGE_PICTURE_SIZE = (760, 190)


class Page(NamedTuple):
    """A page of the rules reference. Its picture is painted on a canvas of PAGE_PICTURE_SIZE."""

    title: str
    paragraphs: Sequence[str]
    paint: Callable[..., None] | None = None
    paint_arguments: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Look:
    tagline: str
    paint_cover: Callable[[Canvas], None]
    scene: Callable[["App", Terms], Scene]
    table: Callable[["App", Sitting], Screen]
    # The rules in our words, from the configuration in force.
    reference: Callable[[Any], Sequence[Page]]
    # These two run in the worker, on the rules and a state. Keep them in modules without Panda3D.
    readings: Callable[[Any, Any], Sequence[Reading]] | None = None
    hint: Hinter | None = None
    # A word for the steps that the viewer's bar marks, such as "Collapse"; else empty.
    mark: Callable[[Step], str] = lambda step: ""
    # Whether a step only lays the table. The viewer opens after those.
    is_set_up: Callable[[Step], bool] = lambda step: step.seat is None
    # How a score reads, such as "$120".
    score_text: Callable[[int], str] = str
    # Writes a position as a structure file. Takes the path, the configuration and the state.
    save_structure: Callable[[Path, Any, Any], None] | None = None
    # Opens a guided first game.
    lesson: Callable[["App"], None] | None = None
    # Opens the game's own first screen, in place of the usual one that seats the players.
    front_door: Callable[["App"], None] | None = None


def find_look(game_name: str) -> Look:
    look: Look = importlib.import_module(f"game.desktop.{game_name}.look").LOOK
    return look


def sit_down(app: "App", sitting: Sitting) -> None:
    """Opens the table of a new or resumed game, straight over the menu."""
    remember(sitting.writer.path)
    app.go_home(then=find_look(sitting.manager.terms.game.name).table(app, sitting))
    if sitting.notice:
        app.notify(sitting.notice)


def start_game(
    app: "App", terms: Terms, path: Path | None = None, steps: Sequence[Step] = ()
) -> None:
    sit_down(app, Sitting.begin(terms, path, steps))
