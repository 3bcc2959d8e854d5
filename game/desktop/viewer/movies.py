"""Writes frames to a GIF or an MP4 as they come, so that a long film needs no more memory."""

import importlib.util
from collections.abc import Iterable, Iterator
from pathlib import Path

from PIL import GifImagePlugin, Image, ImageChops

from game.core.errors import RunFailed

_GIF_TICK_MS = 10
_GIF_TRAILER = b";"
_GIF_KEEP_LAST_FRAME = 1


def why_no_mp4() -> str:
    if importlib.util.find_spec("av"):
        return ""
    return (
        "MP4 needs the video extra. In the project's folder, with its Python, run: "
        'python -m pip install ".[video]". A GIF needs nothing more.'
    )


def write_gif(path: Path, frames: Iterable[Image.Image], frames_per_s: int) -> None:
    with path.open("wb") as file:
        shown = ticks = 0
        for patch, corner, repeats in _changes(frames):
            patch = patch.quantize(dither=Image.Dither.NONE)
            if not shown:
                header, _ = GifImagePlugin.getheader(patch.copy(), info={"loop": 0})
                file.writelines(header)
            shown += repeats
            length_ticks = round(shown * 1000 / frames_per_s / _GIF_TICK_MS) - ticks
            ticks += length_ticks
            file.writelines(
                GifImagePlugin.getdata(
                    patch,
                    corner,
                    duration=length_ticks * _GIF_TICK_MS,
                    disposal=_GIF_KEEP_LAST_FRAME,
                    include_color_table=True,
                )
            )
        file.write(_GIF_TRAILER)


def _changes(frames: Iterable[Image.Image]) -> Iterator[tuple[Image.Image, tuple[int, int], int]]:
    """The part of each frame that differs from the last, its corner, and for how many frames."""
    remaining = iter(frames)
    last = patch = next(remaining)
    corner, repeats = (0, 0), 1
    for frame in remaining:
        if area := ImageChops.difference(last, frame).getbbox():
            yield patch, corner, repeats
            last, patch, corner, repeats = frame, frame.crop(area), area[:2], 0
        repeats += 1
    yield patch, corner, repeats


def write_mp4(path: Path, frames: Iterable[Image.Image], frames_per_s: int) -> None:
    import av

    try:
        with av.open(str(path), "w", format="mp4") as container:
            stream = container.add_stream("h264", frames_per_s, {"preset": "veryfast"})
            stream.pix_fmt = "yuv420p"
            for number, frame in enumerate(frames):
                if number == 0:
                    # The encoder takes even sizes only.
                    stream.width, stream.height = (side - side % 2 for side in frame.size)
                even = frame.crop((0, 0, stream.width, stream.height))
                container.mux(stream.encode(av.VideoFrame.from_image(even)))  # type: ignore[no-untyped-call]
            container.mux(stream.encode())
    except av.FFmpegError as error:
        raise RunFailed(f"The MP4 could not be written: {error.strerror}") from None
