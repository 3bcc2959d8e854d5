"""How tummple! appears in the window."""

from game.core.turns import Step
from game.core.words import counted
from game.desktop.blocks.saving import save_position
from game.desktop.frontend.registry import Frontend
from game.desktop.tummple import art, jobs, reference
from game.desktop.tummple.house_rules import HOUSE_RULES
from game.desktop.tummple.lesson import begin_lesson, table_for
from game.desktop.tummple.scene import TummpleScene
from game.tummple.bots.hint import hint
from game.tummple.events import PiecesTaken


def _mark(step: Step) -> str:
    is_collapse = any(isinstance(event, PiecesTaken) and event.bricks for event in step.events)
    return "Collapse" if is_collapse else ""


FRONTEND = Frontend(
    tagline="Stack wooden bricks until they really fall.",
    paint_cover=art.paint_cover,
    scene=TummpleScene,
    play_screen=table_for,
    reference=reference.pages,
    readings=jobs.readings,
    hint=hint,
    mark=_mark,
    score_text=lambda bricks: f"{counted(bricks, 'brick')} in hand",
    save_structure=save_position,
    house_rules=HOUSE_RULES,
    lesson=begin_lesson,
)
