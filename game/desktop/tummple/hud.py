"""The panels round the tummple! table. The centre stays clear."""

from game.blocks.placement import HeldShape
from game.core.words import counted, listed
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
from game.tummple.highlights import Collapse
from game.tummple.state import Phase, Supply, TummpleState

CORNER_PANEL_HEIGHT = 116
_RIGHT_WIDTH = 312
_RANKS = ("1st", "2nd", "3rd", "4th")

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


def draw_logo(ui: Ui, state: TummpleState, title: str = "", subtitle: str = "") -> None:
    if title:
        ui.text(28, 36, title, 24, weight=800, max_width=700)
        ui.text(28, 66, subtitle, theme.SMALL, theme.MUTED, max_width=700)
        return
    x = ui.text(28, 44, "tummple", 36, weight=800)
    x = ui.text(x, 44, "!", 36, theme.GOLD, 800)
    if state.knockout_round:
        ui.text(x + 18, 49, f"Knockout round {state.knockout_round}", 19, theme.GOLD, theme.BOLD)


def player_card(seat: int) -> Rect:
    return Rect(theme.MARGIN, 88 + seat * 78, 300, 68)


def draw_player(
    ui: Ui, seat: int, name: str, state: TummpleState, status: str, is_losing_bricks: bool
) -> None:
    card = player_card(seat)
    is_lit = _is_on(state, seat) or seat in state.winners
    line = theme.BAD if is_losing_bricks else theme.GOLD if is_lit else theme.HAIRLINE
    ui.panel(card, line, 2 if is_lit else 1)
    widgets.player_badge(ui, card.x + 35, card.centre[1], seat, name)
    ink = theme.TEXT if seat in state.still_in else theme.FAINT
    ui.text(card.x + 67, card.y + 23, name, 20, ink, 680, max_width=140)
    colour, weight = (theme.GOLD, theme.MEDIUM) if is_lit else (theme.MUTED, theme.REGULAR)
    ui.text(card.x + 67, card.y + 47, status, theme.SMALL, colour, weight, max_width=162)
    count = str(state.hands[seat])
    left = card.right - 16 - fonts.text_width(count, 24, theme.BOLD)
    ui.picture(Rect.around(left - 22, card.y + 24, 34, 34), paint_piece, HeldShape.WIDE)
    ui.text(left, card.y + 24, count, 24, theme.BAD if is_losing_bricks else theme.TEXT, theme.BOLD)
    ui.text(card.right - 16, card.y + 48, "in hand", theme.SMALL, theme.MUTED, align="right")


def status_of(state: TummpleState, seat: int, is_bot: bool, is_here: bool) -> str:
    if state.phase is Phase.OVER:
        return "Winner" if seat in state.winners else f"{_RANKS[rank_of(state, seat)]} place"
    if seat not in state.still_in:
        return "Out"
    if _is_on(state, seat):
        return "Your turn" if is_here else "Playing"
    order = sorted(state.still_in, key=lambda other: (other - state.seat - 1) % len(state.hands))
    if seat == order[0] and state.phase in (Phase.ROLL, Phase.PLACE):
        return "Next"
    return "Computer" if is_bot else "Waiting"


def rank_of(state: TummpleState, seat: int) -> int:
    """How many players ended ahead of this one."""
    standings = [(other not in state.winners, score) for other, score in enumerate(state.scores)]
    return sum(standing < standings[seat] for standing in standings)


def _is_on(state: TummpleState, seat: int) -> bool:
    return seat == state.seat and state.phase not in (Phase.FIRST_PLAYER, Phase.OVER)


def draw_headline(ui: Ui, room: Rect, name: str, bricks_kept: int) -> None:
    """While the bricks of a collapse go to their keeper."""
    panel = Rect(room.centre[0] - 210, 84, 420, 104)
    ui.panel(panel, theme.BAD, 2, blocks=False)
    ui.text(panel.centre[0], panel.y + 36, "Collapse!", 42, theme.BAD, 800, "centre")
    name = fonts.fitted(name, 220, theme.PROMPT, theme.BOLD)
    words = f"{name} keeps {counted(bricks_kept, 'brick') if bricks_kept else '…'}"
    ui.text(panel.centre[0], panel.y + 80, words, theme.PROMPT, weight=theme.BOLD, align="centre")


def collapse_panel(room: Rect) -> Rect:
    return Rect(room.right - theme.MARGIN - _RIGHT_WIDTH, 136, _RIGHT_WIDTH, 92)


def draw_collapse(ui: Ui, room: Rect, name: str, collapse: Collapse) -> None:
    """What the latest fall cost. It leaves room at its right for a button."""
    panel, kept = collapse_panel(room), collapse.bricks_kept
    ui.panel(panel, theme.BAD if kept else theme.HAIRLINE)
    x, width = panel.x + 16, panel.width - 120
    ui.text(x, panel.y + 22, f"{name}'s fall", theme.SMALL, theme.MUTED, max_width=width)
    cost = f"Cost {counted(kept, 'brick')}" if kept else "Cost nothing"
    ui.text(x, panel.y + 47, cost, theme.PROMPT, theme.BAD if kept else theme.TEXT, theme.BOLD)
    free = [(len(collapse.spared), "brick"), (collapse.tumps_returned, "tump")]
    if words := listed([counted(count, noun) for count, noun in free if count]):
        ui.text(x, panel.y + 73, f"{words} fell free", theme.SMALL, theme.MUTED)


def die_panel(room: Rect) -> Rect:
    top = room.bottom - BOTTOM_BAR_HEIGHT - 8 - CORNER_PANEL_HEIGHT
    return Rect(theme.MARGIN, top, CORNER_PANEL_WIDTH, CORNER_PANEL_HEIGHT)


def box_panel(room: Rect) -> Rect:
    return die_panel(room)._replace(x=room.right - theme.MARGIN - _RIGHT_WIDTH, width=_RIGHT_WIDTH)


def draw_die(ui: Ui, panel: Rect, state: TummpleState, note: str) -> None:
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


def draw_box(ui: Ui, room: Rect, box: Supply) -> None:
    panel = box_panel(room)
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
