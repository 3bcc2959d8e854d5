"""The settings of the upgrade cards and the valuation cards."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.core.files.models import Model, problem
from game.pipeline.config.amounts import MOST_LISTED, Count, Dollars, Positive, Sparse, check_deck
from game.pipeline.names import TOP_LEVEL, Upgrade
from game.pipeline.oil import Colour

MOST_BARRELS_PER_PIPELINE = 4


class Gift(Sparse):
    government_tiles: Count = 0
    shop_tiles: Count = 0
    tanks: Count = 0
    machines: Count = 0


class UpgradeLevel(Sparse):
    """One upgrade card. Beside the gifts, its keys are the fields of `Perks` that it sets."""

    gift: Gift | None = None
    yearly: Gift | None = None
    secondary_action_fee: Dollars | None = None
    any_inner_secondary: bool | None = None
    two_main_actions: bool | None = None
    pipeline_bonus: Count | None = None
    barrels_per_pipeline: Annotated[int, Field(ge=1, le=MOST_BARRELS_PER_PIPELINE)] | None = None
    refined_price_rise: Dollars | None = None
    visits_all_markets: bool | None = None
    sells_any_colour: bool | None = None
    fillings_per_year: Positive | None = None
    delivery_bonus: Dollars | None = None
    orders_as_contracts: bool | None = None
    worker_runs_machine: bool | None = None
    machine_phase_fee: Dollars | None = None
    early_machine_phase: bool | None = None


class Upgrades(Model):
    price: Dollars
    most_per_action: Positive
    cards_per_level: tuple[Count, Count, Count]
    deck: Annotated[tuple[Upgrade, ...], Field(max_length=MOST_LISTED)]
    drawn: Count
    segments_per_bonus: Positive
    levels: dict[Upgrade, dict[Annotated[int, Field(ge=1, le=TOP_LEVEL)], UpgradeLevel]]

    @model_validator(mode="after")
    def _playable(self) -> Self:
        check_deck(self.deck, self.drawn)
        return self


Counted = Literal[
    "barrels",
    "pipelines",
    "attached_pipelines",
    "colour",
    "tanks",
    "top_upgrades",
    "pipelines_of_grade",
    "contracts",
    "orders",
    "pipeline_kinds",
    "attached_pipeline_kinds",
    "deal_kinds",
]


class Card(Sparse):
    counts: Counted
    rate: Dollars
    colour: Colour | None = None
    grade: Literal["low", "mid", "high"] | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for key, counts in (("colour", "colour"), ("grade", "pipelines_of_grade")):
            if self.counts == counts and getattr(self, key) is None:
                raise problem(f"a card that counts {counts!r} needs a {key!r}", "counts")
            if self.counts != counts and getattr(self, key) is not None:
                cause = f"only a card that counts {counts!r} has a {key!r}; write `{key}: null`"
                raise problem(cause, key)
        return self


CardNumber = Annotated[int, Field(ge=1, le=MOST_LISTED)]


class Valuation(Model):
    tile: Card
    deck: Annotated[tuple[CardNumber, ...], Field(max_length=MOST_LISTED)]
    drawn: Count
    cards: dict[CardNumber, Card]

    @model_validator(mode="after")
    def _playable(self) -> Self:
        check_deck(self.deck, self.drawn)
        for index, number in enumerate(self.deck):
            if number not in self.cards:
                raise problem(f"there is no card {number} under `cards`", "deck", index)
        return self
