"""Every player's score, line by line: at the end, or as if the game ended now."""

from game.core.records.recorded_game import RecordedGame
from game.core.words import counted, listed
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.play.result import ResultDialog
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.desktop.ui.widgets import Button
from game.desktop.window.screen import App
from game.pipeline.config import PipelineConfig
from game.pipeline.oil import GRADE_NAMES, GRADES, Barrel
from game.pipeline.scoring import Holdings, ScoreLine, estate_of, score_sheet
from game.pipeline.state import PipelineState
from game.pipeline.words.cards import card_text
from game.pipeline.words.things import dollars_text

_LABEL_WIDTH, _COLUMN_WIDTH = 640, 160
_HEAD_HEIGHT, _ROW_HEIGHT = 58, 52


class ScoreDialog(ResultDialog):
    def __init__(self, app: App, recorded_game: RecordedGame) -> None:
        super().__init__(app, recorded_game)
        state: PipelineState = recorded_game.manager.state
        config = self.setup.config
        assert isinstance(config, PipelineConfig)
        self._config, self._is_over = config, state.result is not None
        sheets = {seat: score_sheet(config, state, seat) for seat in range(len(state.players))}
        self._totals = {seat: sum(line.dollars for line in sheet) for seat, sheet in sheets.items()}
        ranked = sorted(sheets, key=lambda s: (s not in self.result.winners, -self._totals[s]))
        self._sheets = {seat: sheets[seat] for seat in ranked}
        self._estates = {seat: estate_of(config, state, seat) for seat in ranked}
        self._scroll = widgets.Scroll()
        if not self._is_over:
            self.headline = "If the game ended now"

    def buttons(self) -> list[Button]:
        close = Button("Close", self.back, key="enter", is_primary=True)
        return super().buttons() if self._is_over else [close]

    def draw(self, ui: Ui) -> None:
        lines = next(iter(self._sheets.values()))
        visible = min(len(lines), int((ui.window.height - 330) // _ROW_HEIGHT))
        width = _LABEL_WIDTH + len(self._sheets) * _COLUMN_WIDTH + 40 * (visible < len(lines))
        height = _HEAD_HEIGHT + (visible + 1) * _ROW_HEIGHT
        room = self.frame(ui, self.headline, width, height, self.buttons())
        self._draw_columns(ui, room)
        rows = Rect(room.x, room.y + _HEAD_HEIGHT, room.width, visible * _ROW_HEIGHT + 1)
        for index, row in self._scroll.rows(ui, rows, len(lines), _ROW_HEIGHT):
            self._draw_line(ui, row, index, lines[index])
        y = room.bottom - _ROW_HEIGHT / 2
        ui.box(Rect(room.x, room.bottom - _ROW_HEIGHT, room.width, 2), theme.FAINT)
        ui.text(room.x, y, "Total", theme.PROMPT, weight=theme.BOLD)
        if list(self._totals.values()).count(max(self._totals.values())) > 1:
            ui.text(room.x + 70, y, "A tie goes to the earlier in turn order.", colour=theme.MUTED)
        for seat, cell in self._cells(room):
            ink = theme.GOLD if seat in self.result.winners else theme.TEXT
            ui.text(cell.right - 14, y, dollars_text(self._totals[seat]), 24, ink, 740, "right")

    def _cells(self, row: Rect) -> list[tuple[int, Rect]]:
        strip = Rect(row.x + _LABEL_WIDTH, row.y, len(self._sheets) * _COLUMN_WIDTH, row.height)
        return list(zip(self._sheets, strip.columns(len(self._sheets), 6), strict=True))

    def _draw_columns(self, ui: Ui, room: Rect) -> None:
        for seat, column in self._cells(room):
            name, has_won = self.setup.names[seat], seat in self.result.winners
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
        ui.box(row._replace(height=1), theme.HAIRLINE)
        ui.text(row.x, row.y + 16, line.label, theme.HEADER, weight=theme.BOLD)
        rule = _rule_text(self._config, line)
        ui.text(row.x, row.y + 37, rule, theme.SMALL, theme.MUTED, max_width=_LABEL_WIDTH - 10)
        for seat, cell in self._cells(row):
            dollars = self._sheets[seat][index].dollars
            ink = theme.BAD if dollars < 0 else theme.TEXT if dollars else theme.FAINT
            ui.text(cell.right - 14, cell.centre[1], dollars_text(dollars), 19, ink, 580, "right")
            ui.add(Control(cell, tip=_counted_text(self._estates[seat], line)))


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
