"""The whole configuration."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.core.files.models import Model, problem
from game.pipeline.config.amounts import (
    MOST_LISTED,
    SEATS,
    ByGrade,
    ByRefinedGrade,
    Count,
    Dollars,
    Positive,
)
from game.pipeline.config.board import Contracts, Government, Loan, Markets, Orders, Shops
from game.pipeline.config.cards import Upgrades, Valuation
from game.pipeline.names import QUADRANTS, SHOP_DISPLAYS
from game.pipeline.oil import COLOURS, HIGH
from game.pipeline.tiles import TILES

MOST_YEARS = 10
MOST_ROUNDS_IN_A_YEAR = 50
MOST_SEGMENTS_FOR_A_STEP = 100
MARKERS_DRAWN = len(COLOURS) * HIGH

Rounds = Annotated[int, Field(ge=1, le=MOST_ROUNDS_IN_A_YEAR)]
Marker = Annotated[int, Field(ge=1, le=MOST_SEGMENTS_FOR_A_STEP)]


class Variants(Model):
    contracts_with_loan: bool
    machines_block: Literal["tile", "pipeline"]
    pipeline_runs_once_per: Literal["turn", "action"]
    deliveries_pay_by: Literal["own_grade", "asked_grade"]


class Penalty(Model):
    rate: Dollars
    offset: Count

    def cost(self, markers: int) -> int:
        return self.rate * markers * (markers + self.offset)


class Scoring(Model):
    barrels: ByGrade
    pipelines: ByRefinedGrade
    penalty: Penalty


class PipelineConfig(Model):
    rounds_per_year: Annotated[tuple[Rounds, ...], Field(min_length=1, max_length=MOST_YEARS)]
    starting_cash: Dollars
    starting_tanks: Count
    suggested_tanks: tuple[Count, Count, Count, Count]
    barrels_per_tank: Positive
    secondary_action_fee: Dollars
    machine_phase_fee: Dollars
    variants: Variants
    refinement_markers: Annotated[
        tuple[Marker, ...], Field(min_length=MARKERS_DRAWN, max_length=MOST_LISTED)
    ]
    markets: Markets
    shops: Shops
    government: Government
    contracts: Contracts
    orders: Orders
    loan: Loan
    upgrades: Upgrades
    scoring: Scoring
    valuation: Valuation

    @property
    def years(self) -> int:
        return len(self.rounds_per_year)

    @model_validator(mode="after")
    def _enough_pipe_tiles(self) -> Self:
        government = len(QUADRANTS) * len(self.government.slots)
        shops = len(SHOP_DISPLAYS) * self.shops.tiles_per_player * max(SEATS) * self.years
        if government + shops > len(TILES):
            cause = (
                f"{self.years} years of four players can use {government + shops} pipe tiles "
                f"({government} of the government's and {shops} in the shops), "
                f"but only {len(TILES)} exist"
            )
            raise problem(cause, "shops", "tiles_per_player")
        return self
