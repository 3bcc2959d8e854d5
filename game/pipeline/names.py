"""The named places and parts of the table."""

from enum import StrEnum


class Space(StrEnum):
    """Where a worker can go."""

    CRUDE = "crude"
    MARKET_1 = "market_1"
    MARKET_2 = "market_2"
    MARKET_3 = "market_3"
    UPGRADES = "upgrades"
    TANKS = "tanks"
    MACHINES = "machines"
    CONTRACTS = "contracts"
    GOVERNMENT = "government"
    OWN_TILE = "own_tile"
    OWN_MACHINE = "own_machine"


MARKETS = (Space.CRUDE, Space.MARKET_1, Space.MARKET_2, Space.MARKET_3)
REFINED_MARKETS = MARKETS[1:]
MARKET_NUMBERS = {market: number for number, market in enumerate(MARKETS)}
INNER_SPACES = (Space.UPGRADES, Space.TANKS, Space.MACHINES, Space.CONTRACTS)
BOARD_SPACES = (*MARKETS, *INNER_SPACES, Space.GOVERNMENT)

SPACE_TITLES = {
    Space.CRUDE: "the Crude Market",
    Space.MARKET_1: "Market 1",
    Space.MARKET_2: "Market 2",
    Space.MARKET_3: "Market 3",
    Space.UPGRADES: "Upgrades",
    Space.TANKS: "Tanks & Pipes",
    Space.MACHINES: "Machines & Pipes",
    Space.CONTRACTS: "Contracts & Loans",
    Space.GOVERNMENT: "the government's pipes",
    Space.OWN_TILE: "a tile of the network",
    Space.OWN_MACHINE: "a machine",
}


class TileDisplay(StrEnum):
    """Where pipe tiles lie for sale: a government quadrant or a shop."""

    A = "A"
    B = "B"
    C = "C"
    D = "D"
    TANK_SHOP = "tank_shop"
    MACHINE_SHOP = "machine_shop"


DISPLAYS = tuple(TileDisplay)
DISPLAY_NUMBERS = {display: number for number, display in enumerate(DISPLAYS)}
QUADRANTS = (TileDisplay.A, TileDisplay.B, TileDisplay.C, TileDisplay.D)
SHOP_DISPLAYS = {Space.TANKS: TileDisplay.TANK_SHOP, Space.MACHINES: TileDisplay.MACHINE_SHOP}

DISPLAY_TITLES = {
    **{quadrant: f"quadrant {quadrant}" for quadrant in QUADRANTS},
    TileDisplay.TANK_SHOP: "the tank shop",
    TileDisplay.MACHINE_SHOP: "the machine shop",
}


class Upgrade(StrEnum):
    GOVERNMENT = "government"
    SHOPS = "shops"
    HR = "hr"
    ENGINEERING = "engineering"
    REFINED_MARKETS = "refined_markets"
    CONTRACTS_AND_ORDERS = "contracts_and_orders"
    MACHINES = "machines"


UPGRADE_LEVELS = (1, 2, 3)
TOP_LEVEL = UPGRADE_LEVELS[-1]

UPGRADE_TITLES = {
    Upgrade.GOVERNMENT: "Government",
    Upgrade.SHOPS: "Shops",
    Upgrade.HR: "HR",
    Upgrade.ENGINEERING: "Engineering",
    Upgrade.REFINED_MARKETS: "Refined Markets",
    Upgrade.CONTRACTS_AND_ORDERS: "Contracts & Orders",
    Upgrade.MACHINES: "Machines",
}


class PromptKind(StrEnum):
    """Which prompt is open."""

    SET_UP = "set_up"  # Chance's step.
    TANKS = "tanks"  # A player places their first tanks.
    TURN = "turn"  # In a turn, outside any action: before, between or after them.
    ACTION = "action"  # At a space of the board.
    RUN = "run"  # Choosing what the pipelines of one run refine.
    GIFTS = "gifts"
    REFRESH = "refresh"  # Chance's step.
    OVER = "over"
