"""Reads the text form of actions."""

import re
from collections.abc import Callable
from typing import Any

from game.core.errors import Refused
from game.core.words import shortened
from game.pipeline import actions as act
from game.pipeline.names import Space, TileDisplay, Upgrade
from game.pipeline.network import SegmentKey
from game.pipeline.oil import GRADE_NAMES, Barrel, parse_barrels
from game.pipeline.tiles import PORT_LETTERS, TilePlace


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))


# What each <name> in a form matches, and how it is read.
_PARTS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "n": (r"-?[0-9]{1,9}", int),
    "numbers": (r"[0-9]{1,9}(?:,[0-9]{1,9}){0,99}", _numbers),
    "space": (r"\w+", Space),
    "display": (r"\w+", TileDisplay),
    "upgrade": (r"\w+", Upgrade),
    "barrel": (r"\w+", Barrel),
    "barrels": (r"\w{2,100}", parse_barrels),
    "grade": (r"\w+", GRADE_NAMES.index),
    "port": (r"[NESW]", PORT_LETTERS.index),
    "tile": (r"[NWS][NES]-[TOS]{3}", str),
}

_FORMS: dict[str, Callable[..., act.Action]] = {
    "set up": act.SetUp,
    "refresh": act.Refresh,
    "tanks <numbers>": act.PlaceTanks,
    "visit <space>": act.Visit,
    "run tile <n>": act.RunTile,
    "run machine <n>": act.RunMachine,
    "machine phase": act.MachinePhase,
    "pass": act.Pass,
    "done": act.Done,
    "end turn <n>": act.EndTurn,
    "sell <barrel> to <space> <barrel> <n>": act.Sell,
    "buy <space> <barrel> <n>": act.Buy,
    "tank <n> for <grade>": act.TakeTank,
    "machine <n> on <n>,<n>": lambda space, x, y: act.TakeMachine(space, (x, y)),
    "tiles <numbers>": act.BuyShopTiles,
    "quadrant <display> <numbers>": lambda quadrant, slots: act.BuyGovernmentTiles(
        quadrant, slots[0], slots[1:]
    ),
    "gift <display> <n>": act.TakeGiftTile,
    "lay <tile> at <n>,<n> turns <n>": lambda tile, *place: act.Lay(tile, TilePlace(*place)),
    "take contract <n>,<n>": act.TakeContract,
    "defer contract <n>,<n>": lambda *at: act.TakeContract(at[0], at[1], deferred=True),
    "take order <n>,<n>": lambda *at: act.TakeContract(at[0], at[1], from_orders=True),
    "defer order <n>,<n>": lambda *at: act.TakeContract(at[0], at[1], True, from_orders=True),
    "loan": act.TakeLoan,
    "upgrade <upgrade>": act.BuyUpgrade,
    "turn down <upgrade>": act.TurnToken,
    "refine <barrel> to <grade> in <n>,<n><port>": lambda barrel, grade, *spot: act.Refine(
        SegmentKey(*spot), barrel, grade
    ),
    "deliver <barrel> to <n>,<n>": act.Deliver,
    "fill order <n>,<n> with <barrels>": act.FillOrder,
}

_PART = re.compile(r"<(\w+)>")
_PATTERNS = {form: _PART.sub(lambda part: f"({_PARTS[part[1]][0]})", form) for form in _FORMS}


def parse_action(text: str) -> act.Action:
    for form, make in _FORMS.items():
        if match := re.fullmatch(_PATTERNS[form], text):
            parts = zip(_PART.findall(form), match.groups(), strict=True)
            try:
                return make(*(_PARTS[name][1](word) for name, word in parts))
            except ValueError:
                break
    raise Refused("unknown-action", f"{shortened(text)!r} is not an action of Pipeline.")
