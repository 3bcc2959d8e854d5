"""How the pipe puzzles appear in the window."""

from game.core.words import counted
from game.desktop.looks import Look
from game.desktop.puzzles import art, questions, reference
from game.desktop.puzzles.levels import open_levels
from game.desktop.puzzles.scene import PuzzleScene
from game.desktop.puzzles.table import PuzzleTable

LOOK = Look(
    tagline="Turn the pipes until the water gets through.",
    paint_cover=art.paint_cover,
    scene=PuzzleScene,
    table=PuzzleTable,
    reference=reference.pages,
    readings=questions.readings,
    hint=questions.hint,
    mark=lambda step: "" if step.after.points is None else "Solved",
    score_text=lambda points: counted(points, "point"),
    front_door=open_levels,
)
