"""How Pipeline appears in the window."""

from game.core.turns import Step
from game.desktop.looks import Look
from game.desktop.pipeline import art, questions, reference
from game.desktop.pipeline.lesson import begin_lesson
from game.desktop.pipeline.scene import PipelineScene
from game.desktop.pipeline.table import PipelineTable
from game.pipeline.bots.hint import hint
from game.pipeline.events import GameEnded, YearBegan
from game.pipeline.words.things import dollars_text


def _mark(step: Step) -> str:
    has_ended = any(isinstance(event, YearBegan | GameEnded) for event in step.events)
    return f"End of year {step.before.year}" if has_ended else ""


LOOK = Look(
    tagline="Lay pipes, refine crude, sell at a profit.",
    paint_cover=art.paint_cover,
    scene=PipelineScene,
    table=PipelineTable,
    reference=reference.pages,
    readings=questions.readings,
    hint=hint,
    mark=_mark,
    score_text=dollars_text,
    lesson=begin_lesson,
)
