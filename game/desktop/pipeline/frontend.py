"""How Pipeline appears in the window."""

from game.core.turns import Step
from game.desktop.frontend.registry import Frontend
from game.desktop.pipeline import reference
from game.desktop.pipeline.art import illustrations
from game.desktop.pipeline.lesson import begin_lesson
from game.desktop.pipeline.planning import jobs
from game.desktop.pipeline.scene.scene import PipelineScene
from game.desktop.pipeline.screen import PipelineScreen
from game.pipeline.bots.hint import hint
from game.pipeline.events import FinalScores, YearBegan
from game.pipeline.words.things import dollars_text


def _mark(step: Step) -> str:
    has_ended = any(isinstance(event, YearBegan | FinalScores) for event in step.events)
    return f"End of year {step.before.year}" if has_ended else ""


FRONTEND = Frontend(
    tagline="Lay pipes, refine crude, sell at a profit.",
    paint_cover=illustrations.paint_cover,
    scene=PipelineScene,
    play_screen=PipelineScreen,
    reference=reference.pages,
    readings=jobs.readings,
    hint=hint,
    mark=_mark,
    score_text=dollars_text,
    lesson=begin_lesson,
)
