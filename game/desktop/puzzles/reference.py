"""The rules of the pipe puzzles as the game shows them, with the settings in force."""

from game.core.words import counted
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.registry import Page
from game.desktop.puzzles import art
from game.desktop.puzzles.hud import KEY
from game.desktop.puzzles.progress import hint_cost_s
from game.desktop.render.canvas import Canvas
from game.puzzles.config import PuzzlesConfig
from game.puzzles.drawing import read_board

_LEAKING = "S> ─ ┐ . .\n. . ┌ ─ D<"
_SOLVED = "S> ─ ┐ . .\n. . └ ─ D<"
_CROSSINGS = "S> ┼ ─ \\ . . .\n. . . └ ─> ─< D<"
_PIECES = "Source", "Destination", "Straight", "Elbow", "Fixed", "Movable", "Blocked"


def pages(config: PuzzlesConfig) -> list[Page]:
    points = config.points
    return [
        Page(
            "The puzzle",
            [
                "Turn the pipes until water runs from the source to the destination. The water "
                "shows how far it gets, and its ripples point the way that it runs.",
                "A quarter turn, either way, is one move. So is carrying a piece. Pieces that the "
                "water does not reach may lie any way.",
            ],
            _paint_before_and_after,
        ),
        Page(
            "The pieces",
            [
                "A piece on a round turntable turns. One with four bolts is fixed. Rocks block "
                "their cell.",
                "A piece with an arrowhead in each corner is movable: it turns, and it can be "
                "carried to any empty cell.",
            ],
            _paint_key,
        ),
        Page(
            "Crossings and arrows",
            [
                "Water goes straight over a crossing, and the two streams never mix. A double "
                "elbow is two separate bends, which turn together. Water may pass either twice.",
                "A piece with an arrow lets water through only the way that the arrow points.",
            ],
            art.paint_grid,
            (_CROSSINGS, 84),
        ),
        Page(
            "Points and levels",
            [
                f"Solving a level earns {counted(points.solved, 'point')} and unlocks the next.",
                f"You earn {points.moves} more at par, the fewest moves that solve it, and "
                f"{points.time} more within the par time, which is "
                f"{counted(points.par_seconds_a_move, 'second')} for each move of par. At twice "
                "par, a bonus is halved.",
                "Undo takes back a move but not the time. Restart takes back both. Your best "
                "points for each level are kept, and add up to your total.",
                f"A hint shows the next move, and adds {counted(hint_cost_s(config), 'second')} to "
                "the clock. Skipping a level unlocks the next, and you can come back to it.",
                f"After {counted(len(config.levels), 'level')}, more are generated without end.",
            ],
        ),
        Page(
            "Controls",
            [
                "Click a piece to turn it clockwise, and right click to turn it the other way.",
                "Drag a movable piece to an empty cell, or click it and then the cell. Once it is "
                "picked up, another click on it turns it.",
                "The arrow keys choose a cell. Space or Enter does what a click does, and {q} and "
                "{e} turn left and right. Ctrl + Z undoes, {r} restarts, {h} hints and {l} lists "
                "the levels.",
            ],
        ),
    ]


def _paint_before_and_after(canvas: Canvas) -> None:
    halves = Rect(16, 14, canvas.width - 32, 140).columns(2, 24)
    examples = (_LEAKING, "The water stops short"), (_SOLVED, "Solved")
    for half, (grid, caption) in zip(halves, examples, strict=True):
        canvas.box(half, art.PAPER, 9)
        art.draw_board(canvas, read_board(grid), half.inset(6), half.height)
        canvas.text(half.centre[0], 172, caption, fill=theme.MUTED, align="centre")


def _paint_key(canvas: Canvas) -> None:
    cells = Rect(8, 38, canvas.width - 16, 84).columns(len(_PIECES))
    for cell, name in zip(cells, _PIECES, strict=True):
        canvas.box(Rect.around(*cell.centre, 80, 80), art.PAPER, 9)
        art.Brush(canvas, cell.centre, 74).content(KEY[name])
        canvas.text(cell.centre[0], 146, name, theme.SMALL, align="centre")
