"""How the pipe puzzles appear in the window."""

from game.core.words import counted
from game.desktop.frontend.registry import Frontend
from game.desktop.puzzles import art, jobs, reference
from game.desktop.puzzles.levels import open_levels
from game.desktop.puzzles.scene import PuzzleScene
from game.desktop.puzzles.screen import PuzzleScreen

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
    first_screen=open_levels,
)
