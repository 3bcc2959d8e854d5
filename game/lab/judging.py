"""The verdict on one structure."""

import time
from dataclasses import dataclass
from typing import Literal

from game.blocks.bodies import physics_settings
from game.lab.structures import Structure
from physics import Margin, Undecided, full_verdict, quick_verdict, tilt_margin


@dataclass(frozen=True)
class Judgement:
    name: str
    verdict: Literal["stands", "falls"]
    seconds: float
    # These two are None if the fall was not played out.
    moved: tuple[int, ...] | None = None
    came_to_rest: bool | None = None
    # None unless asked for, or if the structure is too large for it to be found.
    margin: Margin | None = None


def judge(structure: Structure, quick: bool = False, margin: bool = False) -> Judgement:
    """Whether anything moves. With `quick`, a fall is not played out to see what does."""
    started_s = time.perf_counter()
    bodies, settings = structure.bodies, physics_settings(structure.config)
    moved, came_to_rest = None, None
    if quick:
        stands = quick_verdict(bodies, settings)
    else:
        verdict = full_verdict(bodies, settings)
        stands, moved, came_to_rest = verdict.stands, verdict.moved, verdict.settled.came_to_rest
    least_tilt = _margin(structure) if margin else None
    seconds = time.perf_counter() - started_s
    word: Literal["stands", "falls"] = "stands" if stands else "falls"
    return Judgement(structure.name, word, seconds, moved, came_to_rest, least_tilt)


def _margin(structure: Structure) -> Margin | None:
    try:
        return tilt_margin(structure.bodies, physics_settings(structure.config))
    except Undecided:
        return None
