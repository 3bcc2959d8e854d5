"""What a player or chance can do. Indexes count from 0, in the text form too."""

from dataclasses import dataclass

from game.pipeline.names import Space, TileDisplay, Upgrade
from game.pipeline.network import SegmentKey
from game.pipeline.oil import GRADE_NAMES, Barrel
from game.pipeline.tiles import Cell, Tile, TilePlace


def _numbers(numbers: tuple[int, ...]) -> str:
    return ",".join(map(str, numbers))


@dataclass(frozen=True, slots=True)
class SetUp:
    def __str__(self) -> str:
        return "set up"


@dataclass(frozen=True, slots=True)
class Refresh:
    def __str__(self) -> str:
        return "refresh"


@dataclass(frozen=True, slots=True)
class PlaceTanks:
    counts: tuple[int, ...]  # By grade.

    def __str__(self) -> str:
        return f"tanks {_numbers(self.counts)}"


@dataclass(frozen=True, slots=True)
class Visit:
    """Begins a main or secondary action at a space of the cross, or at the government's pipes."""

    space: Space

    def __str__(self) -> str:
        return f"visit {self.space}"


@dataclass(frozen=True, slots=True)
class RunTile:
    """Begins a run with the worker on one of the player's tiles."""

    index: int

    def __str__(self) -> str:
        return f"run tile {self.index}"


@dataclass(frozen=True, slots=True)
class RunMachine:
    """Begins a run with the worker on one of the player's machines."""

    index: int

    def __str__(self) -> str:
        return f"run machine {self.index}"


@dataclass(frozen=True, slots=True)
class MachinePhase:
    """Pays for a run of all attached pipelines: after the work phase, or an early one before."""

    def __str__(self) -> str:
        return "machine phase"


@dataclass(frozen=True, slots=True)
class Pass:
    def __str__(self) -> str:
        return "pass"


@dataclass(frozen=True, slots=True)
class Done:
    """Finishes an action, a run or the taking of gifts."""

    def __str__(self) -> str:
        return "done"


@dataclass(frozen=True, slots=True)
class EndTurn:
    place: int  # In next round's order.

    def __str__(self) -> str:
        return f"end turn {self.place}"


@dataclass(frozen=True, slots=True)
class Sell:
    barrel: Barrel
    market: Space
    row: Barrel
    space: int

    def __str__(self) -> str:
        return f"sell {self.barrel} to {self.market} {self.row} {self.space}"


@dataclass(frozen=True, slots=True)
class Buy:
    market: Space
    row: Barrel
    space: int

    def __str__(self) -> str:
        return f"buy {self.market} {self.row} {self.space}"


@dataclass(frozen=True, slots=True)
class TakeTank:
    """From a space of the shop into a grade row: bought, or as a gift."""

    space: int
    grade: int

    def __str__(self) -> str:
        return f"tank {self.space} for {GRADE_NAMES[self.grade]}"


@dataclass(frozen=True, slots=True)
class TakeMachine:
    """From a space of the shop onto a half: bought, or as a gift."""

    space: int
    cell: Cell

    def __str__(self) -> str:
        return f"machine {self.space} on {_numbers(self.cell)}"


@dataclass(frozen=True, slots=True)
class BuyShopTiles:
    """From the display of the shop that the worker is at."""

    slots: tuple[int, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "slots", tuple(sorted(self.slots)))

    def __str__(self) -> str:
        return f"tiles {_numbers(self.slots)}"


@dataclass(frozen=True, slots=True)
class BuyGovernmentTiles:
    quadrant: TileDisplay
    worker: int  # The slot under the worker.
    others: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "others", tuple(sorted(self.others)))

    @property
    def slots(self) -> tuple[int, ...]:
        return (self.worker, *self.others)

    def __str__(self) -> str:
        return f"quadrant {self.quadrant} {_numbers(self.slots)}"


@dataclass(frozen=True, slots=True)
class TakeGiftTile:
    display: TileDisplay
    slot: int

    def __str__(self) -> str:
        return f"gift {self.display} {self.slot}"


@dataclass(frozen=True, slots=True)
class Lay:
    tile: Tile
    place: TilePlace

    def __str__(self) -> str:
        return f"lay {self.tile} at {self.place.x},{self.place.y} turns {self.place.turns}"


@dataclass(frozen=True, slots=True)
class TakeContract:
    row: int
    slot: int
    deferred: bool = False
    from_orders: bool = False

    def __str__(self) -> str:
        verb = "defer" if self.deferred else "take"
        return f"{verb} {'order' if self.from_orders else 'contract'} {self.row},{self.slot}"


@dataclass(frozen=True, slots=True)
class TakeLoan:
    def __str__(self) -> str:
        return "loan"


@dataclass(frozen=True, slots=True)
class BuyUpgrade:
    upgrade: Upgrade

    def __str__(self) -> str:
        return f"upgrade {self.upgrade}"


@dataclass(frozen=True, slots=True)
class TurnToken:
    upgrade: Upgrade

    def __str__(self) -> str:
        return f"turn down {self.upgrade}"


@dataclass(frozen=True, slots=True)
class Refine:
    """Loads a barrel into a pipeline of the open run. `Done` then refines all loads at once."""

    pipeline: SegmentKey  # Its name.
    barrel: Barrel
    grade: int

    def __str__(self) -> str:
        return f"refine {self.barrel} to {GRADE_NAMES[self.grade]} in {self.pipeline}"


@dataclass(frozen=True, slots=True)
class Deliver:
    barrel: Barrel
    contract: int
    slot: int

    def __str__(self) -> str:
        return f"deliver {self.barrel} to {self.contract},{self.slot}"


@dataclass(frozen=True, slots=True)
class FillOrder:
    row: int
    slot: int
    barrels: tuple[Barrel, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "barrels", tuple(sorted(self.barrels)))

    def __str__(self) -> str:
        return f"fill order {self.row},{self.slot} with {''.join(self.barrels)}"


Action = (
    SetUp
    | Refresh
    | PlaceTanks
    | Visit
    | RunTile
    | RunMachine
    | MachinePhase
    | Pass
    | Done
    | EndTurn
    | Sell
    | Buy
    | TakeTank
    | TakeMachine
    | BuyShopTiles
    | BuyGovernmentTiles
    | TakeGiftTile
    | Lay
    | TakeContract
    | TakeLoan
    | BuyUpgrade
    | TurnToken
    | Refine
    | Deliver
    | FillOrder
)
