"""What an export will look like, how long it will run and how large it will be."""

import bisect
import io
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from PIL import Image

from game.catalog import find_game
from game.core.records.reader import read_record
from game.core.rules import Watcher
from game.desktop.viewer.export import FINAL_PAUSE_S, PICTURE, Export, ExportScreen, export_screen
from game.desktop.viewer.movies import FRAMES_PER_S, film_bytes
from game.desktop.viewer.timeline import Playhead

PREVIEW_PX = (640, 360)
_SAMPLES, _FRAMES_A_SAMPLE = 6, 3
_RUN_UP_S = 2


@dataclass(frozen=True)
class ExportPreview:
    """A film's stills are spread over its length, and its size is an estimate from them."""

    stills_png: tuple[bytes, ...] = ()
    length_s: float | None = None
    size_bytes: int | None = None


def preview(order: Export, watch: Watcher) -> ExportPreview:
    """Reports a fuller `ExportPreview` with each part that it has worked out."""
    with export_screen(order, read_record(order.record, find_game)) as screen:
        if order.suffix != PICTURE:
            return _film_preview(screen, watch)
        picture = screen.picture()
    return ExportPreview((_small_png(picture),), size_bytes=len(_png(picture)))


def _film_preview(screen: ExportScreen, watch: Watcher) -> ExportPreview:
    order, timeline = screen.order, screen.view.timeline
    rate, start = FRAMES_PER_S[order.suffix], timeline.playhead
    watch(ExportPreview((_small_png(screen.picture()),)))
    counts = screen.frame_counts()
    total = sum(counts.values())
    found = ExportPreview(length_s=total / rate + FINAL_PAUSE_S)
    ends = list(itertools.accumulate(counts.values()))
    samples: list[Sequence[Image.Image]] = []
    for index in range(_SAMPLES):
        sampled = int((index + 0.5) / _SAMPLES * total)
        # A camera that is still gliding changes every pixel, so run up to the sample undrawn.
        frame = max(0, sampled - _RUN_UP_S * rate)
        step = bisect.bisect_right(ends, frame)
        time_s = (frame - (ends[step - 1] if step else 0)) * order.speed / rate
        timeline.go_to(Playhead(start.done + step, time_s + (0 if step else start.time_s or 0)))
        screen.settle()
        for _ in range(sampled - frame):
            screen.next_frame()
        samples.append([_take(screen) for _ in range(_FRAMES_A_SAMPLE)])
        found = replace(found, stills_png=(*found.stills_png, _small_png(samples[-1][0])))
        watch(found)
    return replace(found, size_bytes=film_bytes(order.suffix, samples, total))


def _take(screen: ExportScreen) -> Image.Image:
    picture = screen.picture()
    screen.next_frame()
    return picture


def _small_png(picture: Image.Image) -> bytes:
    return _png(picture.resize(PREVIEW_PX, Image.Resampling.LANCZOS))


def _png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
