"""The table behind the menu."""

from game.desktop.camera import Camera
from game.desktop.rect import Rect
from game.desktop.render.stage import Lighting, Stage
from game.desktop.render.walnut import put_table


class Backdrop:
    def __init__(self) -> None:
        self.stage = Stage(Lighting())
        put_table(self.stage.root, 0)

    def layout(self, window: Rect) -> None:
        self.stage.cameras = (Camera(window, (0, 0, 100), 900),)
