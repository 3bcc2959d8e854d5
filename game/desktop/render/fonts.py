"""Inter at any size and weight, with the system's fonts for the scripts that it lacks."""

import functools

from PIL import Image, ImageDraw, ImageFont

from game.core.paths import data_path

# Half the height of Inter's capitals, in ems: text is placed by that middle line.
MIDDLE_EM = 0.364

_MEASURING_PX = 200
_UNASSIGNED = "\U0010ffff"
# Pillow looks for these in the system's font folders.
_FALLBACKS = (
    "NotoSansCJK-Regular.ttc",
    "msyh.ttc",
    "malgun.ttf",
    "Nirmala.ttf",
    "LeelawUI.ttf",
    "segoeui.ttf",
    "Arial Unicode.ttf",
    "DejaVuSans.ttf",
    "wqy-microhei.ttc",
    "DroidSansFallbackFull.ttf",
    "NotoSansDevanagari-Regular.ttf",
    "NotoSansThai-Regular.ttf",
    "FreeSerif.ttf",
)


@functools.lru_cache(maxsize=64)
def _font(fallback: str, size_px: float, weight: int) -> ImageFont.FreeTypeFont:
    if fallback:
        return ImageFont.truetype(fallback, size_px)
    # From an open file, because FreeType on Windows cannot open every path.
    with data_path("assets", "fonts", "Inter.ttf").open("rb") as file:
        font = ImageFont.truetype(file, size_px)
    optical_size = 14
    font.set_variation_by_axes([optical_size, weight])
    return font


@functools.lru_cache(maxsize=4096)
def _has_glyph(fallback: str, letter: str) -> bool:
    try:
        font = _font(fallback, 16, 400)
    except OSError:
        return False
    return letter.isspace() or bytes(font.getmask(letter)) != bytes(font.getmask(_UNASSIGNED))


def font_for(text: str, size_px: float, weight: int) -> ImageFont.FreeTypeFont:
    """Inter if it has every letter, otherwise the installed font that has the most."""
    fallback = ""
    if not text.isascii() and not all(_has_glyph("", letter) for letter in text):
        choices = ("", *_FALLBACKS)
        fallback = max(choices, key=lambda name: sum(_has_glyph(name, letter) for letter in text))
    return _font(fallback, size_px, weight)


@functools.lru_cache(maxsize=8192)
def text_width(text: str, size: float, weight: int) -> float:
    return font_for(text, _MEASURING_PX, weight).getlength(text) * size / _MEASURING_PX


@functools.lru_cache(maxsize=1024)
def fitted(text: str, width: float, size: float, weight: int) -> str:
    """The text on one line, shortened with an ellipsis if it is too wide."""
    text = " ".join(text.splitlines())
    if not text or text_width(text, size, weight) <= width:
        return text
    fits, too_long = 0, len(text)
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        if text_width(text[:middle] + "…", size, weight) <= width:
            fits = middle
        else:
            too_long = middle
    return text[:fits].rstrip() + "…"


@functools.lru_cache(maxsize=512)
def wrapped(text: str, width: float, size: float, weight: int) -> tuple[str, ...]:
    lines: list[str] = []
    for paragraph in text.split("\n"):
        line = ""
        for word in paragraph.split():
            if line and text_width(f"{line} {word}", size, weight) > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}".lstrip()
            # A path or a name without spaces breaks wherever it must.
            while len(line) > 1 and text_width(line, size, weight) > width:
                kept = max(1, len(fitted(line, width, size, weight)) - 1)
                lines.append(line[:kept])
                line = line[kept:]
        lines.append(line)
    return tuple(lines)


def text_mask(text: str, size_px: float, weight: int) -> tuple[Image.Image, int, int]:
    """The text's coverage, and its top left corner measured from the start of the middle line."""
    font = font_for(text, size_px, weight)
    left, top, right, bottom = (int(edge) for edge in font.getbbox(text, anchor="ls"))
    mask = Image.new("L", (right - left + 2, bottom - top + 2))
    ImageDraw.Draw(mask).text((1 - left, 1 - top), text, font=font, fill=255, anchor="ls")
    return mask, left - 1, top - 1 + round(size_px * MIDDLE_EM)
