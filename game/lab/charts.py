"""The report's figures, as data addresses that an <img> can show with no other file."""

import base64
import contextlib
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from game.blocks.pieces import Kind, Piece
from game.core.words import shortened
from game.lab.factors import is_number, level_text
from game.lab.picture import Colour, Picture, draw
from game.lab.results import Estimate
from game.lab.structures import Structure

_STYLE: Any = {
    "font.size": 10,
    "font.family": "sans-serif",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # A user's dollar signs are not mathematics.
    "svg.fonttype": "none",
    "svg.hashsalt": "report",  # With no date either, equal runs give equal files.
}
# Okabe and Ito's colours, which those who are colour-blind can tell apart.
SERIES_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_PIECE_COLOURS = {
    Kind.BASE: (0.66, 0.50, 0.35),
    Kind.BRICK: (0.96, 0.86, 0.66),
    Kind.WHITE: (0.98, 0.98, 0.98),
    Kind.YELLOW: (1.0, 0.85, 0.15),
}
_FIXED_COLOUR = (0.80, 0.81, 0.83)
_FALLING_COLOUR = (0.86, 0.25, 0.16)
_VIEWS = (("From the front", 0, 0), ("From a corner", 30, 28), ("From above", 0, 90))
_PICTURE_PX = 560
_MOST_NUMBERED_PIECES = 60
_LEAST_NUMBERED_PX = 150
_MOST_TICKS = 12
_MOST_NUMBERED_CELLS = 150
_LONGEST_LABEL = 40
_CHART_INCHES = (6.4, 4.0)


@dataclass(frozen=True)
class Measure:
    title: str
    is_share: bool

    def text(self, value: float) -> str:
        return f"{value:.0%}" if self.is_share else f"{value:.1f}"


def structure_figure(structure: Structure, fall_shares: Mapping[int, float] | None) -> str:
    """Three views. With shares, pieces are numbered, and the redder the more often they fall."""
    colours = [_colour(piece, (fall_shares or {}).get(piece.id, 0.0)) for piece in structure.pieces]
    with _styled():
        figure = Figure((10.5, 3.8), dpi=160, layout="constrained")
        for axes, (title, *angles) in zip(figure.subplots(1, len(_VIEWS)), _VIEWS, strict=True):
            picture = draw(structure.bodies, colours, angles[0], angles[1], _PICTURE_PX)
            axes.imshow(picture.pixels, interpolation="hanning")
            axes.set_title(title)
            axes.set_axis_off()
            if fall_shares is not None and len(colours) <= _MOST_NUMBERED_PIECES:
                _number_pieces(axes, picture, len(colours))
        return _address(figure)


def curve_figure(
    factor: str,
    levels: Sequence[Any],
    series: Mapping[str, Sequence[Estimate | None]],
    measure: Measure,
) -> str:
    """A curve with its band for each series, or points with bars where levels are not numbers."""
    is_scale = len(levels) > 1 and all(map(is_number, levels))
    with _styled():
        figure = Figure(_CHART_INCHES, layout="constrained")
        axes = figure.subplots()
        for number, (label, estimates) in enumerate(series.items()):
            value, low, high = np.array([_figures(estimate) for estimate in estimates]).T
            style: Any = {
                "color": SERIES_COLOURS[number],
                "label": shortened(label, 2 * _LONGEST_LABEL),
            }
            if is_scale:
                axes.plot(
                    levels, value, marker="o" if len(levels) < 40 else "", markersize=4, **style
                )
                axes.fill_between(levels, low, high, color=style["color"], alpha=0.16, linewidth=0)
            else:
                places = np.arange(len(levels)) + (number - (len(series) - 1) / 2) / 12
                bars = np.array([value - low, high - value]).clip(0.0)
                axes.errorbar(places, value, bars, fmt="o", capsize=3, **style)
        if not is_scale:
            axes.set_xticks(*_ticks(levels))
            axes.set_xlim(-0.5, len(levels) - 0.5)
        _label_curves(axes, factor, measure)
        if len(series) > 1:
            figure.legend(loc="outside upper center", frameon=False, ncols=min(3, len(series)))
        return _address(figure)


def heat_figure(
    factors: Mapping[str, Sequence[Any]],
    grid: Sequence[Sequence[Estimate | None]],
    measure: Measure,
) -> str:
    """`grid` has a row for each level of the first of the two factors."""
    values = np.array([[_figures(estimate)[0] for estimate in row] for row in grid])
    top = 1.0 if measure.is_share else float(np.nan_to_num(values).max()) or 1.0
    (rows_name, rows), (columns_name, columns) = factors.items()
    with _styled():
        figure = Figure(_CHART_INCHES, layout="constrained")
        axes = figure.subplots()
        cells = axes.imshow(
            values, "YlOrRd", vmin=0, vmax=top, origin="lower", aspect="auto", interpolation="none"
        )
        axes.set_xticks(*_ticks(columns))
        axes.set_yticks(*_ticks(rows))
        axes.set(xlabel=columns_name, ylabel=rows_name)
        scale = PercentFormatter(1) if measure.is_share else None
        figure.colorbar(cells, label=measure.title, format=scale)
        if values.size <= _MOST_NUMBERED_CELLS and len(columns) <= _MOST_TICKS:
            for (row, column), value in np.ndenumerate(values):
                ink = "white" if value > 0.6 * top else "black"
                text = "?" if np.isnan(value) else measure.text(value)
                axes.text(column, row, text, color=ink, ha="center", va="center", size=8)
        return _address(figure)


@contextlib.contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        # The browser draws the text, so it does not matter what matplotlib's own font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def _address(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode('ascii')}"


def _colour(piece: Piece, fall_share: float) -> Colour:
    own = _FIXED_COLOUR if piece.fixed else _PIECE_COLOURS[piece.kind]
    red, green, blue = (a + (b - a) * fall_share for a, b in zip(own, _FALLING_COLOUR, strict=True))
    return red, green, blue


def _number_pieces(axes: Axes, picture: Picture, count: int) -> None:
    for index in range(count):
        rows, columns = (picture.owners == index).nonzero()
        if len(rows) > _LEAST_NUMBERED_PX:
            # The middle of what is seen of a piece may be hidden, so take its nearest pixel.
            at = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
            size = 8 if len(rows) > 10 * _LEAST_NUMBERED_PX else 5
            axes.text(columns[at], rows[at], str(index), ha="center", va="center", size=size)


def _label_curves(axes: Axes, factor: str, measure: Measure) -> None:
    axes.set(xlabel=factor, ylabel=measure.title)
    axes.grid(axis="y", color="0.9")
    if measure.is_share:
        axes.set_ylim(-0.03, 1.03)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.set_ylim(bottom=0)


def _figures(estimate: Estimate | None) -> tuple[float, float, float]:
    return (estimate.value, estimate.low, estimate.high) if estimate else (np.nan,) * 3


def _ticks(levels: Sequence[Any]) -> tuple[range, list[str]]:
    places = range(0, len(levels), -(-len(levels) // _MOST_TICKS))
    shown = (
        f"{levels[at]:.6g}" if is_number(levels[at]) else level_text(levels[at]) for at in places
    )
    return places, [shortened(text, _LONGEST_LABEL) for text in shown]
