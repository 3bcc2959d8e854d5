"""How the sandbox works, as the game shows it, with the settings in force."""

from game.blocks.config import BlocksConfig
from game.blocks.limits import MOST_PIECES
from game.desktop.blocks.art import draw_tower
from game.desktop.frontend.registry import Page
from game.desktop.render.canvas import Canvas
from game.desktop.sandbox.art import draw_overhang
from physics.table_motion import TILT_S


def pages(config: BlocksConfig) -> list[Page]:
    friction = config.friction
    return [
        Page(
            "Building",
            [
                f"Build what you like from up to {MOST_PIECES:,} pieces. The only rule is that "
                "they may not overlap. What falls stays where it lands.",
                "A fixed piece is grey, with a screw at each corner. It never moves, so it makes "
                "a ledge or a wall. Pull out takes any piece away without touching another.",
                "Undo takes back anything: a fall, a cleared table, a loaded file.",
            ],
            _paint_tower,
        ),
        Page(
            "Forces and the margin",
            [
                "The stability overlay draws an arrow for the force at each contact. A larger "
                "arrow carries more weight.",
                "The margin is the least tilt, in any direction, that moves something. The pieces "
                "that give way first are outlined, and an arrow shows which way they go.",
                f"Friction is {friction.wood_on_wood:g} for wood on wood, "
                f"{friction.plastic_on_wood:g} for a tump on wood and {friction.table:g} on the "
                "table.",
            ],
            _paint_overhang,
        ),
        Page(
            "Tilting and bumping",
            [
                "The gold arrow on the mat shows the direction. With the overlay on, The weakest "
                "way points it where the margin is least.",
                f"A tilt dips the table that way for {TILT_S:g} seconds, and sets it level again.",
                "A bump knocks the table that way at the chosen speed, so pieces fall the other "
                "way.",
            ],
        ),
        Page(
            "Structure files",
            [
                "Save writes what is on the table as a structure file, for tabletop stability and "
                "for experiments. A name that ends in .json gives JSON, and any other YAML.",
                "Load replaces what is on the table with a file's structure or a ready-made one. "
                "It is held still until you let go or change it, so you can study one that "
                "cannot stand.",
            ],
        ),
        Page(
            "Controls",
            [
                "1 to 7 choose a tool. Point at the mat or at the top of a piece, and click to "
                "place. The ghost keeps its height past an edge. W and S move it a level up or "
                "down, even into the air, and the wheel, Q and E turn it. The arrow keys nudge "
                "it, finely with Shift, and Enter places it.",
                "T tilts, B bumps and O shows the overlay. Ctrl + Z undoes, Ctrl + S saves and "
                "Ctrl + O loads.",
                "Drag, or press A and D, to orbit. Shift + drag pans. Ctrl + wheel, + and - zoom. "
                "0 puts the camera back.",
            ],
        ),
    ]


def _paint_tower(canvas: Canvas) -> None:
    draw_tower(canvas, (canvas.width / 2, canvas.height * 0.75), 0.95)


def _paint_overhang(canvas: Canvas) -> None:
    draw_overhang(canvas, (canvas.width * 0.46, canvas.height * 0.72), 1.35)
