"""How the pipe puzzles appear in the window."""

from game.core.words import counted
from game.desktop.frontend.registry import Frontend
from game.desktop.puzzles import art, jobs, reference
from game.desktop.puzzles.levels import open_levels
from game.desktop.puzzles.scene import PuzzleScene
from game.desktop.puzzles.screen import PuzzleScreen
from game.puzzles.config import PuzzlesConfig


def _level_name(config: PuzzlesConfig) -> str:
    titles = [level.title for level in config.levels[config.level - 1 : config.level]]
    return ": ".join([f"Level {config.level}", *titles])


FRONTEND = Frontend(
    tagline="Turn the pipes until the water gets through.",
    paint_cover=art.paint_cover,
    scene=PuzzleScene,
    play_screen=PuzzleScreen,
    reference=reference.pages,
    readings=jobs.readings,
    hint=jobs.hint,
    mark=lambda step: "" if step.after.points is None else "Solved",
    score_text=lambda points: counted(points, "point"),
    progress_text=jobs.progress_text,
    match_name=_level_name,
    first_screen=open_levels,
)
