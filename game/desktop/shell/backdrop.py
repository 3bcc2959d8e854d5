"""The structure that stands behind the menu."""

from game.desktop.camera import Camera
from game.desktop.rect import Rect
from game.desktop.render.stage import Stage
from game.desktop.tummple.furniture import lay_mat
from game.desktop.tummple.tabletop import lighting_for


class Backdrop:
    def __init__(self) -> None:
        self.stage = Stage(lighting_for(scale=1))
        lay_mat(self.stage.root, scale=1)

    def layout(self, window: Rect) -> None:
        # The menu covers the left, so look to the left of the structure.
        distance = 1150 * window.height / 900
        aside_mm = 390 * distance / Camera(window, (0, 0, 0), distance).focal_length
        self.stage.cameras = (
            Camera(window, (-0.91 * aside_mm, -0.41 * aside_mm, 95), distance, 24),
        )
