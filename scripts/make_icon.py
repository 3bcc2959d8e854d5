"""Paints the window's icon: a PNG for Linux and macOS, and an ICO for Windows."""

from game.core.paths import data_path
from game.desktop.blocks.art import draw_tower
from game.desktop.blocks.mat import FELT
from game.desktop.common.rect import Rect
from game.desktop.render.canvas import Canvas

SIDE = 128

if __name__ == "__main__":
    canvas = Canvas(SIDE, SIDE, 4, "#00000000")
    canvas.box(Rect(0, 0, SIDE, SIDE), FELT, 26)
    draw_tower(canvas, (SIDE / 2, SIDE * 0.7), 0.62)
    icon = canvas.image.resize((SIDE, SIDE))
    icon.save(data_path("assets", "icon.png"), optimize=True)
    # Panda3D asks Windows for these two sizes.
    icon.save(data_path("assets", "icon.ico"), sizes=[(16, 16), (32, 32)], bitmap_format="bmp")
