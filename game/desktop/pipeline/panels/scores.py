"""Every player's score, line by line: at the end, or as if the game ended now."""

from collections.abc import Sequence

from game.core.game import MatchSetup
from game.core.records.recorded_game import RecordedGame
from game.core.words import counted, listed, winners_text
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.play.result import ResultDialog
from game.desktop.render import fonts
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import LINE_SPACING, Ui
from game.desktop.ui.widgets import BUTTON_HEIGHT, Button
from game.desktop.window.screen import App
from game.pipeline.config import PipelineConfig
from game.pipeline.oil import GRADE_NAMES, GRADES, Barrel
from game.pipeline.scoring import Holdings, ScoreLine, estate_of, score_sheet
from game.pipeline.state import PipelineState
from game.pipeline.words.cards import card_text
from game.pipeline.words.things import dollars_text

_LABEL_WIDTH, _COLUMN_WIDTH = 600, 160
_HEAD_HEIGHT, _ROW_HEIGHT = 58, 52
_PADDING = 24


class ScoreSheet:
    """Its rows are squeezed into whatever room it is given."""

    def __init__(self, setup: MatchSetup, state: PipelineState) -> None:
        assert isinstance(setup.config, PipelineConfig)
        self._config, self._names = setup.config, setup.names
        self._winners = state.result.winners if state.result else ()
        self._headline = (
            winners_text(self._winners, self._names) if state.result else "If the game ended now"
        )
        sheets = {seat: score_sheet(self._config, state, seat) for seat in range(len(self._names))}
        self._totals = {seat: sum(line.dollars for line in sheet) for seat, sheet in sheets.items()}
        ranked = sorted(sheets, key=lambda seat: (seat not in self._winners, -self._totals[seat]))
        self._sheets = {seat: sheets[seat] for seat in ranked}
        self._estates = {seat: estate_of(self._config, state, seat) for seat in ranked}

    def draw(self, ui: Ui, room: Rect, buttons: Sequence[Button] = ()) -> None:
        lines = next(iter(self._sheets.values()))
        width = min(_LABEL_WIDTH + len(self._sheets) * _COLUMN_WIDTH, room.width - 2 * _PADDING)
        headline = len(fonts.wrapped(self._headline, width, theme.FIGURE, theme.BOLD))
        fixed = headline * theme.FIGURE * LINE_SPACING + 2 * _PADDING + _HEAD_HEIGHT
        fixed += BUTTON_HEIGHT + 18 if buttons else 0
        pitch = min(_ROW_HEIGHT, (room.height - fixed) / (len(lines) + 1))
        panel = Rect.around(*room.centre, width + 2 * _PADDING, fixed + (len(lines) + 1) * pitch)
        ui.panel(panel, radius=18)
        x = panel.x + _PADDING
        top = (
            ui.paragraph(x, panel.y + 16, width, self._headline, theme.FIGURE, weight=theme.BOLD)
            + 8
        )
        self._draw_columns(ui, Rect(x, top, width, _HEAD_HEIGHT + (len(lines) + 1) * pitch))
        rows = [
            Rect(x, top + _HEAD_HEIGHT + n * pitch, width, pitch) for n in range(len(lines) + 1)
        ]
        for index, line in enumerate(lines):
            self._draw_line(ui, rows[index], index, line)
        self._draw_total(ui, rows[-1])
        widgets.button_row(ui, panel.right - _PADDING, rows[-1].bottom + 18, buttons, share_left=1)

    def _cells(self, row: Rect) -> list[tuple[int, Rect]]:
        width = len(self._sheets) * _COLUMN_WIDTH
        strip = Rect(row.right - width, row.y, width, row.height)
        return list(zip(self._sheets, strip.columns(len(self._sheets), 6), strict=True))

    def _draw_columns(self, ui: Ui, room: Rect) -> None:
        for seat, column in self._cells(room):
            name, has_won = self._names[seat], seat in self._winners
            ui.box(
                column, theme.WELL, 12, line=theme.GOLD if has_won else theme.CLEAR, line_width=2
            )
            y = column.y + _HEAD_HEIGHT / 2
            widgets.player_badge(ui, column.x + 24, y, seat, name, 15)
            ui.text(
                column.x + 46, y - 9 * has_won, name, weight=theme.BOLD, max_width=column.width - 52
            )
            if has_won:
                ui.text(column.x + 46, y + 11, "Winner", theme.SMALL, theme.GOLD)

    def _draw_line(self, ui: Ui, row: Rect, index: int, line: ScoreLine) -> None:
        cells, rule = self._cells(row), _rule_text(self._config, line)
        width, size = cells[0][1].x - row.x - 10, min(theme.HEADER, row.height * 0.8)
        has_rule = row.height >= 42 and fonts.text_width(rule, theme.SMALL, theme.REGULAR) <= width
        ui.box(row._replace(height=1), theme.HAIRLINE)
        ui.text(row.x, row.centre[1] - (10 if has_rule else 0), line.label, size, weight=theme.BOLD)
        if has_rule:
            ui.text(row.x, row.centre[1] + 11, rule, theme.SMALL, theme.MUTED)
        else:
            ui.add(Control(row._replace(width=width), tip=rule))
        for seat, cell in cells:
            dollars = self._sheets[seat][index].dollars
            ink = theme.BAD if dollars < 0 else theme.TEXT if dollars else theme.FAINT
            ui.text(
                cell.right - 14, cell.centre[1], dollars_text(dollars), size + 2, ink, 580, "right"
            )
            ui.add(Control(cell, tip=_counted_text(self._estates[seat], line)))

    def _draw_total(self, ui: Ui, row: Rect) -> None:
        y, size = row.centre[1], min(theme.PROMPT, row.height * 0.8)
        ui.box(row._replace(height=2), theme.FAINT)
        ui.text(row.x, y, "Total", size, weight=theme.BOLD)
        if list(self._totals.values()).count(max(self._totals.values())) > 1:
            ui.text(
                row.x + 64, y, "A tie goes to the earlier in turn order.", theme.SMALL, theme.MUTED
            )
        for seat, cell in self._cells(row):
            ink = theme.GOLD if seat in self._winners else theme.TEXT
            ui.text(
                cell.right - 14, y, dollars_text(self._totals[seat]), size + 3, ink, 740, "right"
            )


class ScoreDialog(ResultDialog):
    def __init__(self, app: App, recorded_game: RecordedGame) -> None:
        super().__init__(app, recorded_game)
        self._sheet = ScoreSheet(self.setup, recorded_game.manager.state)
        self._is_over = recorded_game.manager.result is not None

    def buttons(self) -> list[Button]:
        close = Button("Close", self.back, key="enter", is_primary=True)
        return super().buttons() if self._is_over else [close]

    def draw(self, ui: Ui) -> None:
        ui.add(Control(ui.window))
        self._sheet.draw(ui, ui.window.inset(20), self.buttons())


def _rule_text(config: PipelineConfig, line: ScoreLine) -> str:
    if line.card:
        return card_text(line.card)
    scoring = config.scoring
    barrels, pipelines = (
        ", ".join(f"${rates.at(grade)} {GRADE_NAMES[grade]}" for grade in GRADES if rates.at(grade))
        for rates in (scoring.barrels, scoring.pipelines)
    )
    penalties = ", ".join(f"${scoring.penalty.cost(count)}" for count in (1, 2, 3))
    return {
        "Barrels": f"In the tanks: {barrels or 'nothing'}.",
        "Pipelines": f"By the best grade that each makes from crude: {pipelines or 'nothing'}.",
        "Penalties": f"Loans and unfilled contracts: {penalties}… for 1, 2, 3… markers.",
    }.get(line.label, "Money in hand.")


def _counted_text(estate: Holdings, line: ScoreLine) -> str:
    """What a player's line is made of."""
    player = estate.player
    unfilled = sum(contract.is_due for contract in player.contracts)
    return {
        "Barrels": _by_grade(estate.barrels),
        "Pipelines": _by_grade(estate.pipelines),
        "Penalties": f"{counted(player.penalties + unfilled, 'marker')}.",
    }.get(line.label, "")


def _by_grade(barrels: tuple[Barrel, ...]) -> str:
    grades = [barrel.grade for barrel in barrels]
    parts = [f"{grades.count(grade)} {GRADE_NAMES[grade]}" for grade in GRADES if grade in grades]
    return f"{listed(parts) or 'None'}."
