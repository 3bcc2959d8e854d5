"""The faces of cards and tiles. Each painter fills the canvas that it is given."""

from game.core.words import initials
from game.desktop.common import theme
from game.desktop.common.rect import Rect
from game.desktop.pipeline.art import layout, palette
from game.desktop.pipeline.art.palette import CREAM, PRINT, SOFT_INK, label
from game.desktop.pipes.palette import PLAYER_PLUM, SHOP_BLUE
from game.desktop.render import fonts
from game.desktop.render.badges import draw_badge
from game.desktop.render.canvas import Canvas
from game.pipeline.names import MARKETS, SPACE_TITLES, UPGRADE_TITLES, Space, TileDisplay, Upgrade
from game.pipeline.oil import Colour, Deal
from game.pipeline.state import Contract

_PAY_WIDTH = 44
_WIDEST_CHIP = 22
_STATUS_COLOURS = {
    "Fill": ("#d3ecd3", "#1c6236"),
    "Done": ("#1c6236", CREAM),
    "Later": ("#d9dce4", SOFT_INK),
    "Due": ("#f8dfc4", "#8a4210"),
}


def whole(canvas: Canvas) -> Rect:
    return Rect(0, 0, canvas.width, canvas.height)


def _ground(canvas: Canvas, colour: str) -> Rect:
    canvas.flood(colour)
    return whole(canvas)


def space_title(space: Space) -> str:
    return SPACE_TITLES[space].removeprefix("the ")


def draw_action_space(canvas: Canvas, area: Rect, space: Space) -> None:
    colour = theme.mix(palette.MARKET_RED if space in MARKETS else SHOP_BLUE, "#ffffff", 0.06)
    canvas.box(area, colour, 7)
    title = space_title(space).replace(" & ", "\n& ").replace("Crude ", "Crude\n")
    lines, (x, y) = title.splitlines(), area.centre
    has_emblem = len(lines) == 1 or area.height > 60
    top = y - (len(lines) * 17 + 22 * has_emblem) / 2
    if has_emblem:
        palette.emblem(canvas, space, x, top + 10, colour)
    for number, line in enumerate(lines):
        canvas.text(x, top + 22 * has_emblem + 9 + 17 * number, line, 16, CREAM, 650, "centre")


def paint_action_tile(canvas: Canvas, space: Space) -> None:
    draw_action_space(canvas, _ground(canvas, SHOP_BLUE), space)


def paint_quadrant_sign(canvas: Canvas, quadrant: TileDisplay, status: str) -> None:
    area = _ground(canvas, "#6b7280" if status == "Closed" else palette.MOSS)
    x = area.centre[0]
    canvas.text(x, 15, "Govt.", PRINT, CREAM, theme.MEDIUM, "centre")
    canvas.text(x, 44, quadrant, 30, "#f3d795", theme.BOLD, "centre")
    label(canvas, Rect(3, 66, area.width - 6, 20), status, ink=CREAM)


def paint_costs(canvas: Canvas, colour: Colour, costs: tuple[int, ...]) -> None:
    area = _ground(canvas, palette.OIL_TINT[colour])
    palette.chip(canvas, colour, 16, area.centre[1], 16)
    for text, cell in zip(cost_texts(costs), cost_columns(area), strict=False):
        label(canvas, cell, text, 17, weight=theme.BOLD)


def cost_texts(costs: tuple[int, ...]) -> list[str]:
    """Each step's cost comes on top of those before it."""
    return [f"+{cost}" if step else str(cost) for step, cost in enumerate(costs)]


def cost_columns(line: Rect) -> list[Rect]:
    return Rect(line.right - 156, line.y, 156, line.height).columns(3, 0)


def paint_deal(canvas: Canvas, asks: Deal, pay: int, is_stacked: bool = False) -> None:
    """The pay is printed where the barrels leave room. The header gives it for each barrel."""
    area = _ground(canvas, "#d5d6d2" if is_stacked else palette.CARD)
    has_pay = area.width - _PAY_WIDTH >= len(asks) * _WIDEST_CHIP - 6
    cells = layout.chip_cells(area, len(asks), _PAY_WIDTH * has_pay)
    for barrel, cell in zip(asks, cells, strict=True):
        palette.barrel_sign(canvas, barrel, cell)
    if has_pay:
        room = Rect(area.right - _PAY_WIDTH - 1, 0, _PAY_WIDTH - 1, area.height)
        ink = SOFT_INK if is_stacked else theme.INK
        label(canvas, room, f"${pay}", ink=ink, weight=680, align="right")


def paint_own_contract(canvas: Canvas, contract: Contract, status: str) -> None:
    area, width = _ground(canvas, palette.CARD), layout.OWN_CONTRACT_LABEL
    cells = layout.chip_cells(area, len(contract.asks), width)
    for asked, given, cell in zip(contract.asks, contract.filled, cells, strict=True):
        if given:
            x, y = cell.centre[0], cell.bottom - 8
            canvas.box(cell._replace(width=cell.width + 0.5), _STATUS_COLOURS["Done"][0])
            canvas.line([(x - 5, y), (x - 1.5, y + 3.5), (x + 5, y - 4)], CREAM, 2.2)
        else:
            palette.barrel_sign(canvas, asked, cell)
    ground, ink = _STATUS_COLOURS[status]
    badge = Rect(area.right - width, area.centre[1] - 13, width - 4, 26)
    canvas.box(badge, ground, 13)
    label(canvas, badge, status, ink=ink, weight=660)


def paint_own_upgrade(canvas: Canvas, upgrade: Upgrade, level: int) -> None:
    area = _ground(canvas, palette.CARD)
    canvas.box(area._replace(width=26), palette.UPGRADE_VIOLET)
    label(canvas, area._replace(width=26), palette.ROMAN[level], ink=CREAM, weight=theme.BOLD)
    title = UPGRADE_TITLES[upgrade].split(" & ")[0].removeprefix("Refined ")
    label(canvas, Rect(32, 0, area.width - 34, area.height), title, align="left")


def paint_upgrade_token(canvas: Canvas, upgrade: Upgrade, is_face_up: bool) -> None:
    area = _ground(canvas, palette.UPGRADE_VIOLET if is_face_up else "#6b7280")
    x, y = area.centre
    lines = fonts.wrapped(UPGRADE_TITLES[upgrade], area.width - 12, 17, theme.BOLD)
    top = y - 10 * len(lines) - 2
    for number, line in enumerate(lines):
        canvas.text(x, top + 20 * number, line, 17, CREAM, theme.BOLD, "centre")
    status, ink = ("On sale", "#f3d795") if is_face_up else ("Closed this year", CREAM)
    below = Rect.around(x, top + 20 * len(lines) + 4, area.width - 8, 20)
    label(canvas, below, status, ink=ink, weight=theme.REGULAR)


def paint_upgrade_summary(canvas: Canvas, upgrade: Upgrade, status: str, is_on_sale: bool) -> None:
    area = _ground(canvas, palette.CARD if is_on_sale else "#d5d6d2")
    upper, lower = layout.rows_of(area.inset(4), 2, 0)
    ink = palette.UPGRADE_VIOLET if is_on_sale else SOFT_INK
    label(canvas, upper, UPGRADE_TITLES[upgrade], ink=ink, weight=theme.BOLD)
    label(canvas, lower, status, ink=SOFT_INK, weight=theme.REGULAR)


def paint_own_valuation(canvas: Canvas, title: str, dollars: int) -> None:
    area = _ground(canvas, palette.CARD)
    palette.prose(canvas, Rect(6, 2, area.width - 10, 39), title, 16)
    ink = _STATUS_COLOURS["Fill"][1] if dollars else SOFT_INK
    line = Rect(6, area.bottom - 21, area.width - 12, 20)
    label(canvas, line, f"${dollars} now", ink=ink, weight=theme.BOLD, align="right")


def paint_network_header(
    canvas: Canvas, seat: int, name: str, longest: tuple[tuple[Colour, int, int], ...]
) -> None:
    """`longest` has each colour's best value and grade."""
    area = _ground(canvas, PLAYER_PLUM)
    x, y = area.right - 72 * len(longest), area.centre[1]
    draw_badge(canvas, 17, y, 11, seat)
    canvas.text(17, y, initials(name), 15, theme.INK, 750, "centre")
    owner = fonts.fitted(name, x - 200, 18, 680)
    canvas.text(35, y, f"{owner}'s network", 18, CREAM, 680)
    canvas.text(x - 4, y, "Longest", PRINT, CREAM, align="right")
    for colour, value, grade in longest:
        palette.chip(canvas, colour, x + 13, y, 18)
        end = canvas.text(x + 26, y, str(value), PRINT, CREAM, theme.BOLD)
        palette.bars(canvas, grade, Rect(end + 3, y - 7, 16, 13), CREAM, "#ffffff38")
        x += 72


def paint_header(canvas: Canvas, title: str, note: str, colour: str) -> None:
    area = _ground(canvas, colour)
    end = canvas.text(10, area.centre[1], title, 17, CREAM, 680)
    room = Rect(end + 8, 0, area.right - end - 18, area.height)
    label(canvas, room, note, ink=CREAM, weight=theme.REGULAR, align="right")


def paint_text_card(canvas: Canvas, title: str, note: str, text: str, colour: str) -> None:
    area = _ground(canvas, palette.CARD)
    canvas.box(area._replace(height=24), colour)
    label(
        canvas, Rect(8, 0, max(1, area.width - 14), 24), title, ink=CREAM, weight=680, align="left"
    )
    palette.prose(canvas, Rect(8, 28, area.width - 14, max(1, area.height - 48)), text, 18)
    line = Rect(8, area.bottom - 23, max(1, area.width - 16), 20)
    label(canvas, line, note, ink=colour, weight=theme.BOLD, align="right")
