"""Small pictures of recorded games. They are a cache: losing one loses nothing."""

import contextlib
from pathlib import Path

from PIL import Image, ImageOps

from game.core.chance import derive
from game.core.errors import BadInput
from game.core.files.keep import written_whole
from game.core.paths import user_data_folder
from game.desktop.app import App
from game.desktop.render.stage import Stage

THUMBNAIL_PX = (384, 216)


def thumbnail_path(record: Path) -> Path:
    return user_data_folder() / "pictures" / f"{derive(ascii(record.resolve())):032x}.jpg"


def save_thumbnail(app: App, stage: Stage, record: Path) -> None:
    if app.display.window and app.display.window.is_closed():
        return
    picture = ImageOps.fit(app.picture_of(stage), THUMBNAIL_PX, Image.Resampling.LANCZOS)
    with contextlib.suppress(BadInput), written_whole(thumbnail_path(record)) as draft:
        picture.save(draft, quality=88)
