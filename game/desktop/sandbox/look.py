"""How the sandbox appears in the window."""

from game.core.errors import BadInput
from game.core.turns import Step
from game.desktop.app import App
from game.desktop.looks import Look, start_game
from game.desktop.sandbox import art, reference
from game.desktop.sandbox.scene import SandboxScene
from game.desktop.sandbox.table import SandboxTable
from game.desktop.shell.dialogs import Message
from game.desktop.tummple.questions import margin_readings
from game.desktop.tummple.saving import save_position
from game.lab.structures import config_of
from game.sandbox.actions import LayOut
from game.sandbox.game import sandbox_terms
from game.tummple.events import PiecesMoved


def _open(app: App) -> None:
    try:
        start_game(app, sandbox_terms(config_of()))
    except BadInput as problem:
        app.push(Message(app, "The sandbox cannot be opened", str(problem)))


def _mark(step: Step) -> str:
    return "Fall" if any(isinstance(event, PiecesMoved) for event in step.events) else ""


LOOK = Look(
    tagline="Build freely, see the forces, tilt the table.",
    paint_cover=art.paint_cover,
    scene=SandboxScene,
    table=SandboxTable,
    reference=reference.pages,
    readings=margin_readings,
    mark=_mark,
    is_set_up=lambda step: isinstance(step.move.action, LayOut),
    save_structure=save_position,
    front_door=_open,
)
