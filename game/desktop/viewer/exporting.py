"""An export under way, with its progress."""

import contextlib
from pathlib import Path
from typing import Any

from game.core.errors import BadInput, RunFailed
from game.core.files.keep import unused_path
from game.core.worker import Job, Worker
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.desktop.viewer.export import Export, draft_of, export_draft
from game.desktop.window import folders
from game.desktop.window.dialogs import Dialog, Message
from game.desktop.window.screen import App

PURPOSE = "exports"
_WIDTH = 560
_CLIP_SPEED = 0.5


def export_folder() -> Path:
    return folders.last_folder(PURPOSE, folders.usual_places().get("Pictures"))


def save_clip(app: App, record: Path, action: int, viewpoint: Any = None) -> None:
    """A slow GIF of one action from its release, into the folder of the last export."""
    out = unused_path(export_folder(), f"{record.stem}-action-{action}", ".gif")
    order = Export(record, out, action, action, None, _CLIP_SPEED, viewpoint, seconds=0)
    try:
        app.push(Exporting(app, order))
    except BadInput as problem:
        app.push(Message(app, "The clip cannot be saved", str(problem)))


class Exporting(Dialog):
    """Renders in a process of its own, which needs its own graphics.

    The draft belongs to this dialog, so that none is left however that process ends.
    """

    def __init__(self, app: App, order: Export, worker: Worker | None = None) -> None:
        super().__init__(app)
        order.check()
        self._order, self._share = order, 0.0
        self._writing = contextlib.ExitStack()
        self._draft = self._writing.enter_context(draft_of(order.out))
        self._worker = worker or Worker()
        arguments = order, self._draft
        self._worker.submit(Job(export_draft, arguments, self._done, self._failed, self._got_to))

    def update(self, elapsed_s: float) -> None:
        if self._worker.poll():
            self.app.redraw()

    def draw(self, ui: Ui) -> None:
        room = self.frame(ui, "Exporting", _WIDTH, 48, [Button("Cancel", self.back)])
        progress = f"{self._share:.0%}"
        with contextlib.suppress(OSError):
            if size_bytes := self._draft.stat().st_size:
                progress = f"{folders.size_text(size_bytes)} · {progress}"
        ui.text(room.x, room.y + 8, self._order.out.name, colour=theme.MUTED, max_width=400)
        ui.text(room.right, room.y + 8, progress, align="right")
        ui.box(Rect(room.x, room.y + 34, room.width, 12), theme.WELL, 6)
        ui.box(Rect(room.x, room.y + 34, max(12, room.width * self._share), 12), theme.GOLD, 6)

    def close(self) -> None:
        self._worker.close()
        # Leaving by an exception is what drops a draft that is still there.
        with contextlib.suppress(RunFailed), self._writing:
            raise RunFailed

    def _got_to(self, share: float) -> None:
        self._share = share

    def _done(self, _: None) -> None:
        try:
            size_bytes = self._draft.stat().st_size
            self._writing.close()
        except (OSError, BadInput, RunFailed) as failure:
            self._failed(failure)
        else:
            self.app.pop()
            self.app.notify(f"Saved {self._order.out} ({folders.size_text(size_bytes)})")

    def _failed(self, failure: Exception) -> None:
        self.app.pop()
        self.app.push(Message(self.app, "The export could not be saved", str(failure)))
