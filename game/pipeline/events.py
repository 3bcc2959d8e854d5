"""What can happen, and the two draws. Records store these, so their fields are a file format.

An event with no `seat` is about the player whose turn it is. A gift has a `price` of 0.
"""

from dataclasses import dataclass

from game.pipeline.names import PromptKind, Space, TileDisplay, Upgrade
from game.pipeline.network import SegmentKey
from game.pipeline.oil import GRADE_NAMES, Barrel, Deal
from game.pipeline.perks import Gifts
from game.pipeline.tiles import Cell, Tile, TilePlace


@dataclass(frozen=True, slots=True)
class RefreshDraw:
    tiles: tuple[tuple[Tile, ...], ...]  # For each shop.
    contracts: tuple[tuple[Deal, ...], ...]  # For each row: the stack's new top, if it has one.


@dataclass(frozen=True, slots=True)
class SetUpDraw:
    first_seat: int
    inner: tuple[Space, ...]
    markers: tuple[int, ...]
    upgrades: tuple[Upgrade, ...]
    cards: tuple[int, ...]
    orders: tuple[tuple[Deal, ...], ...]
    tiles: tuple[tuple[Tile, ...], ...]  # For each display.
    contracts: tuple[tuple[Deal, ...], ...]  # For each row: those shown, then the stack's top.


Outcome = SetUpDraw | RefreshDraw


@dataclass(frozen=True, slots=True)
class TableSet:
    inner: tuple[Space, ...]  # Beside the Crude Market and Markets 1, 2 and 3.
    costs: tuple[tuple[int, ...], ...]  # For each colour, of each step.
    upgrades: tuple[Upgrade, ...]
    cards: tuple[int, ...]
    orders: tuple[tuple[Deal, ...], ...]


@dataclass(frozen=True, slots=True)
class TilesDealt:
    """They come from the stack, and replace whatever lay in the display."""

    display: TileDisplay
    tiles: tuple[Tile, ...]


@dataclass(frozen=True, slots=True)
class ContractsDealt:
    """A row as it now lies. `drawn` are the tiles that nobody had seen before."""

    row: int
    shown: tuple[Deal | None, ...]
    top: Deal | None
    stacked: int
    drawn: tuple[Deal, ...]


@dataclass(frozen=True, slots=True)
class RowRestocked:
    """The spaces of a market's row that were filled from the box, or emptied into it."""

    market: Space
    row: Barrel
    filled: tuple[int, ...]
    emptied: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class ContractsFailed:
    seat: int
    contracts: tuple[int, ...]
    penalties: int


@dataclass(frozen=True, slots=True)
class YearBegan:
    """Shops are full again, tokens face up, and everyone's contracts active and empty."""

    year: int


@dataclass(frozen=True, slots=True)
class QuadrantOpened:
    quadrant: TileDisplay


@dataclass(frozen=True, slots=True)
class RoundBegan:
    round: int  # Within the year, from 1.
    order: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class TurnOpened:
    seat: int


@dataclass(frozen=True, slots=True)
class Prompted:
    """Whatever was under way is over, and another prompt opens."""

    stage: PromptKind


@dataclass(frozen=True, slots=True)
class TanksPlaced:
    counts: tuple[int, ...]  # By grade.

    def __post_init__(self) -> None:
        if len(self.counts) != len(GRADE_NAMES):
            raise ValueError("there is one count for each grade")


@dataclass(frozen=True, slots=True)
class WorkBegan:
    """The worker goes to a space. `index` is that of the player's own tile or machine."""

    space: Space
    fee: int
    index: int | None = None


@dataclass(frozen=True, slots=True)
class Passed:
    pass


@dataclass(frozen=True, slots=True)
class MachinesStarted:
    fee: int
    early: bool


@dataclass(frozen=True, slots=True)
class Sold:
    """From the barrel's tank row to a space of a market."""

    barrel: Barrel
    market: Space
    row: Barrel
    space: int
    price: int


@dataclass(frozen=True, slots=True)
class Bought:
    """From a space of a market to the barrel's tank row."""

    barrel: Barrel
    market: Space
    row: Barrel
    space: int
    price: int


@dataclass(frozen=True, slots=True)
class TankTaken:
    space: int
    grade: int
    price: int


@dataclass(frozen=True, slots=True)
class MachineTaken:
    space: int
    cell: Cell
    price: int


@dataclass(frozen=True, slots=True)
class TilesTaken:
    """From a display into the hand. In a government action the worker was on the first slot."""

    display: TileDisplay
    slots: tuple[int, ...]
    price: int


@dataclass(frozen=True, slots=True)
class TileLaid:
    tile: Tile
    place: TilePlace


@dataclass(frozen=True, slots=True)
class ContractTaken:
    row: int
    slot: int
    deferred: bool
    from_orders: bool


@dataclass(frozen=True, slots=True)
class LoanTaken:
    cash: int
    penalties: int


@dataclass(frozen=True, slots=True)
class UpgradeBought:
    upgrade: Upgrade
    level: int
    price: int


@dataclass(frozen=True, slots=True)
class TokenTurned:
    upgrade: Upgrade


@dataclass(frozen=True, slots=True)
class GiftsDue:
    """What the player has yet to take."""

    gifts: Gifts


@dataclass(frozen=True, slots=True)
class Loaded:
    """A barrel is chosen for a run. It stays in its tank until the run is confirmed."""

    pipeline: SegmentKey
    barrel: Barrel
    grade: int


@dataclass(frozen=True, slots=True)
class Refined:
    """Each barrel leaves its tank row, passes its pipeline and enters the row of its new grade."""

    loads: tuple[Loaded, ...]
    counts_as_run: bool  # Whether these pipelines are now spent for the turn.


@dataclass(frozen=True, slots=True)
class Delivered:
    """With `afresh`, the contract was complete and is cleared for another filling first."""

    barrel: Barrel
    contract: int
    slot: int
    pay: int
    afresh: bool


@dataclass(frozen=True, slots=True)
class OrderFilled:
    row: int
    slot: int
    barrels: tuple[Barrel, ...]
    pay: int


@dataclass(frozen=True, slots=True)
class TurnEnded:
    next_order: tuple[int | None, ...]


@dataclass(frozen=True, slots=True)
class FinalScores:
    winners: tuple[int, ...]
    scores: tuple[int, ...]


Event = (
    TableSet
    | TilesDealt
    | ContractsDealt
    | RowRestocked
    | ContractsFailed
    | YearBegan
    | QuadrantOpened
    | RoundBegan
    | TurnOpened
    | Prompted
    | TanksPlaced
    | WorkBegan
    | Passed
    | MachinesStarted
    | Sold
    | Bought
    | TankTaken
    | MachineTaken
    | TilesTaken
    | TileLaid
    | ContractTaken
    | LoanTaken
    | UpgradeBought
    | TokenTurned
    | GiftsDue
    | Loaded
    | Refined
    | Delivered
    | OrderFilled
    | TurnEnded
    | FinalScores
)

OUTCOME_TYPES: dict[str, type] = {"set_up": SetUpDraw, "refresh": RefreshDraw}

EVENT_TYPES: dict[str, type] = {
    "table_set": TableSet,
    "tiles_dealt": TilesDealt,
    "contracts_dealt": ContractsDealt,
    "row_restocked": RowRestocked,
    "contracts_failed": ContractsFailed,
    "year_began": YearBegan,
    "quadrant_opened": QuadrantOpened,
    "round_began": RoundBegan,
    "turn_began": TurnOpened,
    "prompted": Prompted,
    "tanks_placed": TanksPlaced,
    "work_began": WorkBegan,
    "passed": Passed,
    "machines_started": MachinesStarted,
    "sold": Sold,
    "bought": Bought,
    "tank_taken": TankTaken,
    "machine_taken": MachineTaken,
    "tiles_taken": TilesTaken,
    "tile_laid": TileLaid,
    "contract_taken": ContractTaken,
    "loan_taken": LoanTaken,
    "upgrade_bought": UpgradeBought,
    "token_turned": TokenTurned,
    "gifts_due": GiftsDue,
    "loaded": Loaded,
    "refined": Refined,
    "delivered": Delivered,
    "order_filled": OrderFilled,
    "turn_ended": TurnEnded,
    "game_ended": FinalScores,
}
