"""What a pipeline is worth, and how far it refines."""

from collections.abc import Sequence
from typing import NamedTuple

from game.pipeline.config import PipelineConfig
from game.pipeline.network import Network, Pipeline
from game.pipeline.oil import CRUDE, HIGH
from game.pipeline.perks import Perks
from game.pipeline.state import PipelineState


class Rated(NamedTuple):
    pipeline: Pipeline
    value: int  # Its segments, with Engineering's bonus.
    best_grade: int  # That it makes from crude in one run; `CRUDE` if it makes nothing.


def value_of(config: PipelineConfig, perks: Perks, segment_count: int) -> int:
    bonuses = segment_count // config.upgrades.segments_per_bonus
    return segment_count + perks.pipeline_bonus * bonuses


def reach(step_costs: Sequence[int], value: int, grade: int = CRUDE) -> int:
    """The highest grade to which a pipeline of this value raises a barrel of `grade`."""
    while grade < HIGH and value >= step_costs[grade]:
        value -= step_costs[grade]
        grade += 1
    return grade


def rated_pipelines(
    config: PipelineConfig, state: PipelineState, seat: int, network: Network | None = None
) -> tuple[Rated, ...]:
    """The player's pipelines, or those of another network if it were theirs."""
    player = state.players[seat]
    found = []
    for pipeline in (network or player.network).pipelines:
        value = value_of(config, player.perks, len(pipeline.segments))
        best_grade = reach(state.board.costs[pipeline.colour.number], value)
        found.append(Rated(pipeline, value, best_grade))
    return tuple(found)
