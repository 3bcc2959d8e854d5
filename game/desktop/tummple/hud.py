"""The panels round the tummple! table. The centre stays clear."""

from game.blocks.placement import HeldShape
from game.core.game import MatchSetup
from game.desktop.blocks.art import paint_piece
from game.desktop.blocks.prompts import CORNER_PANEL_WIDTH
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.frontend.scene import BOTTOM_BAR_HEIGHT
from game.desktop.render import fonts
from game.desktop.tummple.art import paint_die
from game.desktop.ui import widgets
from game.desktop.ui.controls import Control
from game.desktop.ui.painter import Ui
from game.tummple.die import Face
from game.tummple.state import Phase, Supply, TummpleState

CORNER_PANEL_HEIGHT = 116

FACE_TEXTS = {
    Face.WIDE: ("Brick, wide side", "Lay it on its largest face"),
    Face.SMALL: ("Brick, small side", "Lay it on its narrow edge"),
    Face.UPRIGHT: ("Brick upright", "Stand it on one end"),
    Face.CHOICE: ("tummple!", "A brick, any way up"),
    Face.WHITE: ("White tump", "On a brick or on the base"),
    Face.YELLOW: ("Yellow tump", "On a brick, which it blocks"),
}
_BETWEEN_ROLLS = {
    Phase.FIRST_PLAYER: "Who begins?",
    Phase.BASE: "First, the base",
    Phase.ROLL: "Rolling…",
    Phase.OVER: "Game over",
}


def draw_logo(ui: Ui, state: TummpleState) -> None:
    x = ui.text(28, 44, "tummple", 36, weight=800)
    x = ui.text(x, 44, "!", 36, theme.GOLD, 800)
    if state.knockout_round:
        ui.text(x + 18, 49, f"Knockout round {state.knockout_round}", 19, theme.GOLD, theme.BOLD)


def draw_players(ui: Ui, setup: MatchSetup, state: TummpleState, thinking_seat: int | None) -> None:
    for seat, player in enumerate(setup.players):
        card = Rect(theme.MARGIN, 88 + seat * 78, 280, 68)
        is_on = seat == state.seat and state.phase not in (Phase.FIRST_PLAYER, Phase.OVER)
        is_lit = is_on or seat in state.winners
        ui.panel(card, theme.GOLD if is_lit else theme.HAIRLINE, 2 if is_lit else 1)
        widgets.player_badge(ui, card.x + 35, card.centre[1], seat, player.name)
        ink = theme.TEXT if seat in state.still_in else theme.FAINT
        ui.text(card.x + 67, card.y + 23, player.name, 20, ink, 680, max_width=128)
        status = "Thinking…" if seat == thinking_seat else _status(setup, state, seat, is_on)
        colour, weight = (theme.GOLD, theme.MEDIUM) if is_lit else (theme.MUTED, theme.REGULAR)
        ui.text(card.x + 67, card.y + 47, status, theme.SMALL, colour, weight)
        count = str(state.hands[seat])
        left = card.right - 16 - fonts.text_width(count, 24, theme.BOLD)
        ui.picture(Rect.around(left - 22, card.y + 24, 34, 34), paint_piece, HeldShape.WIDE)
        ui.text(left, card.y + 24, count, 24, weight=theme.BOLD)
        ui.text(card.right - 16, card.y + 48, "in hand", theme.SMALL, theme.MUTED, align="right")


def _status(setup: MatchSetup, state: TummpleState, seat: int, is_on: bool) -> str:
    is_bot = setup.players[seat].bot is not None
    if seat in state.winners:
        return "Winner"
    if seat not in state.still_in:
        return "Out"
    if is_on:
        return "Playing" if is_bot else "Your turn"
    order = sorted(state.still_in, key=lambda other: (other - state.seat - 1) % len(setup.players))
    if seat == order[0] and state.phase in (Phase.ROLL, Phase.PLACE):
        return "Next"
    return "Computer" if is_bot else "Waiting"


def die_panel(ui: Ui) -> Rect:
    top = ui.window.bottom - BOTTOM_BAR_HEIGHT - 8 - CORNER_PANEL_HEIGHT
    return Rect(theme.MARGIN, top, CORNER_PANEL_WIDTH, CORNER_PANEL_HEIGHT)


def draw_die(ui: Ui, state: TummpleState, note: str) -> None:
    panel = die_panel(ui)
    ui.panel(panel)
    ui.picture(Rect(panel.x + 14, panel.y + 13, 90, 90), paint_die, state.face)
    x = panel.x + 120
    if state.face is None:
        ui.text(
            x, panel.centre[1], _BETWEEN_ROLLS.get(state.phase, ""), 24, theme.MUTED, theme.BOLD
        )
        return
    title, advice = FACE_TEXTS[state.face]
    ui.text(x, panel.y + 28, "The die says", theme.SMALL, theme.GOLD, theme.MEDIUM)
    ui.text(x, panel.y + 58, title, theme.FIGURE, weight=750)
    ui.text(x, panel.y + 89, advice, theme.SMALL, theme.MUTED)
    if note:
        widgets.pill(ui, panel.centre[0], panel.y - 30, note, "turn")


def draw_box(ui: Ui, box: Supply) -> None:
    panel = die_panel(ui)._replace(x=ui.window.right - theme.MARGIN - 312, width=312)
    ui.panel(panel)
    ui.text(panel.x + 20, panel.y + 24, "Left in the box", theme.SMALL, theme.GOLD, theme.MEDIUM)
    contents = (
        (HeldShape.WIDE, "Bricks", "The game ends when these run out."),
        (HeldShape.WHITE, "White", "A white tump blocks the spot that it covers."),
        (HeldShape.YELLOW, "Yellow", "A yellow tump blocks the whole brick under it."),
    )
    cells = Rect(panel.x + 6, panel.y + 42, panel.width - 12, 66).columns(3, 0)
    for cell, (shape, label, tip) in zip(cells, contents, strict=True):
        x = cell.centre[0]
        ui.add(Control(cell, label, tip=tip))
        ui.picture(Rect.around(x - 22, cell.y + 18, 40, 40), paint_piece, shape)
        ui.text(x + 2, cell.y + 18, str(box.count(shape.kind)), theme.FIGURE, weight=theme.BOLD)
        ui.text(x, cell.y + 50, label, theme.SMALL, theme.MUTED, align="centre")
        if cell is not cells[0]:
            ui.box(Rect(cell.x, cell.y + 4, 1, 54), theme.HAIRLINE)
