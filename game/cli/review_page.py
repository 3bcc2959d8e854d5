"""A review as one HTML file that needs no network."""

import base64
import functools
import io
from collections.abc import Sequence
from pathlib import Path

import jinja2
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from game.cli import review_text
from game.cli.output import progress_bar, warn
from game.core.errors import RunFailed
from game.core.records.reader import Record
from game.core.review import Decision, Review
from game.desktop.viewer.export import PICTURE, Export, ExportScreen, export_screen
from game.lab.charts import SERIES_COLOURS, address, styled

_GRAPH_INCHES = (10, 3.4)
_PICTURE_PX = (1280, 720)
_JPEG_QUALITY = 85


def page_html(review: Review, record: Record) -> str:
    costliest = [review.summary(seat).costliest for seat in range(len(review.setup.players))]
    try:
        pictures = _pictures([each for own in costliest for each in own], review, record)
    except RunFailed as failure:
        warn(f"The page has no pictures of the table. {failure}")
        pictures = {}
    options = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return options.get_template("review.html.jinja").render(
        review=review,
        record=record,
        text=review_text,
        names=review.setup.names,
        colours=SERIES_COLOURS,
        graph=_graph(review),
        costliest=costliest,
        pictures=pictures,
    )


def _graph(review: Review) -> str:
    """The page has the legend, so no name gets into the figure."""
    actions = [decision.action for decision in review.decisions]
    leads_by_seat = zip(*map(review.leads, review.decisions), strict=True)
    with styled():
        figure = Figure(_GRAPH_INCHES, layout="constrained")
        axes = figure.subplots()
        for leads, colour in zip(leads_by_seat, SERIES_COLOURS, strict=False):
            axes.plot(actions, leads, color=colour, drawstyle="steps-post")
            ahead = [max(0, lead) for lead in leads]
            axes.fill_between(actions, ahead, step="post", color=colour, alpha=0.2, linewidth=0)
        for decision in review.turning_points():
            at = decision.action, max(review.leads(decision))
            axes.plot(*at, "ko")
            axes.annotate(str(decision.action), at, (0, 7), textcoords="offset points", ha="center")
        axes.axhline(0, color="0.6", linewidth=0.8)
        axes.margins(y=0.15)
        axes.set(xlabel="Action", ylabel="Expected lead")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: review_text.signed(review, y)))
        return address(figure)


def _pictures(decisions: list[Decision], review: Review, record: Record) -> dict[int, list[str]]:
    """By action: the move played, and the better one."""
    pictures: dict[int, list[str]] = {}
    if not decisions:
        return pictures
    order = Export(
        record.file.path, Path(f"review{PICTURE}"), last=0, size_px=_PICTURE_PX, is_clean=True
    )
    with export_screen(order, record) as screen, progress_bar("Drawing") as show:
        for decision in decisions:
            show(len(pictures), len(decisions))
            steps = review.steps[decision.steps.start : decision.steps.stop]
            lines = [step.move.action for step in steps], decision.assessment.better
            pictures[decision.action] = [
                _picture(screen, steps[0].before, line) for line in lines if line
            ]
    return pictures


def _picture(screen: ExportScreen, state: object, actions: Sequence[object]) -> str:
    """Just before the last action, which would let the piece fall or turn to the next player."""
    scene = screen.view.scene
    state = functools.reduce(screen.view.timeline.rules.after, actions[:-1], state)
    scene.show(state)
    scene.suggest(state, actions[0])
    screen.settle()
    image = io.BytesIO()
    screen.picture().convert("RGB").save(image, "JPEG", quality=_JPEG_QUALITY)
    return f"data:image/jpeg;base64,{base64.b64encode(image.getvalue()).decode('ascii')}"
