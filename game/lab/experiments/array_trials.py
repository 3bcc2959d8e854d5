"""Runs the trials of a batch. Quick trials of level prisms are judged together, as arrays."""

import functools
import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from game.blocks.bodies import body_of
from game.blocks.config import BlocksConfig
from game.blocks.pieces import Piece
from game.lab.experiments.collapse import CollapseLimits
from game.lab.experiments.disturbing import (
    ROUNDING_MM,
    Errors,
    Hand,
    draw_errors,
    hand_of,
    kept_pieces,
)
from game.lab.experiments.experiment import Experiment, Setup
from game.lab.experiments.trials import Finding, Trial, Verdict
from game.lab.experiments.unlike_pieces import drawn_unlikeness
from game.lab.structures.generators import Random
from game.lab.structures.structure import Structure
from physics import PhysicsSettings
from physics.copies import Copies, gaps_mm, misplaced
from physics.copy_verdicts import Verdicts, verdicts_of
from physics.level_prisms import LevelPrisms, level_prisms
from physics.vectors import DOWN, Array, Mask

# Arrays cost as much as 5 to 20 single trials, however short they are. Both limits are on the
# experiment and not on the batch, so that no verdict can depend on how the trials are handed out.
FEWEST_TRIALS, _MOST_PIECES = 30, 60
# On a table that is nearly upright, a load's line meets a joint too far away to be computed.
_STEEPEST_DEG = 80
# Of all the bodies that are judged at once. It keeps the arrays within some tens of megabytes.
_MOST_SIDES = 100_000
_CACHED_ORIGINALS = 256
_STANDS, _FALLS = Finding(Verdict.STANDS), Finding(Verdict.FALLS)


class _Combination(NamedTuple):
    """Trials that have one set-up."""

    trials: Sequence[Trial]
    pieces: tuple[Piece, ...]
    prisms: LevelPrisms


def findings_of(experiment: Experiment, trials: Sequence[Trial]) -> list[Finding]:
    """What `run` gives for each of some trials."""
    proved: dict[int, Finding] = {}
    for together in _in_groups(_combinations(experiment, trials)):
        own = [trial for each in together for trial in each.trials]
        stand, fall = _verdicts(together, own)
        proved |= dict.fromkeys(map(id, itertools.compress(own, stand)), _STANDS)
        # With a researcher's own limits, only its fall shows whether a structure has collapsed.
        if not isinstance(experiment.collapse, CollapseLimits):
            proved |= dict.fromkeys(map(id, itertools.compress(own, fall)), _FALLS)
    return [proved.get(id(trial)) or trial.run() for trial in trials]


def suits_arrays(experiment: Experiment, setup: Setup) -> bool:
    """Whether the trials with this set-up are judged as arrays."""
    return _original(experiment, setup) is not None


def _combinations(experiment: Experiment, trials: Sequence[Trial]) -> Iterator[_Combination]:
    """Those that can be judged as arrays."""
    for _, run in itertools.groupby(trials, lambda trial: id(trial.setup)):
        own = list(run)
        if original := _original(experiment, own[0].setup):
            yield _Combination(own, *original)


def _original(experiment: Experiment, setup: Setup) -> tuple[tuple[Piece, ...], LevelPrisms] | None:
    """What the trials are copies of. None if they have something that arrays cannot show."""
    levels = setup.disturbance
    suits = experiment.quick and experiment.trial_count >= FEWEST_TRIALS
    is_jolted = levels.bump_mm_s or levels.drop_mm or setup.ground_motion
    has_more = is_jolted or levels.error_size_mm or setup.measures
    if not suits or has_more or levels.tilt_deg > _STEEPEST_DEG:
        return None
    if not (isinstance(setup.subject, Structure) or _is_a_plain_random_tower(setup)):
        return None
    structure = setup.structure(random.Random(0))
    if len(structure.pieces) > _MOST_PIECES or structure.is_asked_for_collapse:
        return None
    pieces = kept_pieces(structure, levels)
    prisms = _prisms(pieces, structure.config, structure.settings)
    return prisms and (pieces, prisms)


def _is_a_plain_random_tower(setup: Setup) -> bool:
    """Whether each trial draws a tower of bricks, which nothing then alters."""
    tower, options = setup.subject, setup.options
    is_altered = options.settle or options.plane or options.floor is not None
    is_whole = setup.disturbance.remove is None
    is_small = isinstance(tower, Random) and tower.bricks < _MOST_PIECES
    return is_small and is_whole and not is_altered


@functools.lru_cache(maxsize=_CACHED_ORIGINALS)
def _prisms(
    pieces: tuple[Piece, ...], config: BlocksConfig, settings: PhysicsSettings
) -> LevelPrisms | None:
    return level_prisms([body_of(piece, config) for piece in pieces], settings)


def _in_groups(combinations: Iterable[_Combination]) -> Iterator[list[_Combination]]:
    """Groups whose arrays have one shape, and are not too large."""
    alike: dict[tuple[int, ...], list[_Combination]] = {}
    for each in combinations:
        alike.setdefault(each.prisms.cuts.shape, []).append(each)
    for (bodies, cuts, _), group in alike.items():
        most = _MOST_SIDES // (bodies * (cuts + 4))
        listed = [(number, trial) for number, each in enumerate(group) for trial in each.trials]
        for start in range(0, len(listed), most):
            runs = itertools.groupby(listed[start : start + most], lambda pair: pair[0])
            yield [group[n]._replace(trials=[trial for _, trial in run]) for n, run in runs]


def _verdicts(together: Sequence[_Combination], trials: Sequence[Trial]) -> Verdicts:
    """Each trial draws from its chance just as it would by itself."""
    numbers = [number for number, each in enumerate(together) for _ in each.trials]
    copies = Copies([each.prisms for each in together], numbers)
    _build_towers(copies, together)
    is_sure, gravities = np.ones(len(trials), bool), np.tile(DOWN, (len(trials), 1))
    levels = [each.trials[0].setup.disturbance for each in together]
    if any(own.tilt_deg or own.misplaces_pieces or own.varies_pieces for own in levels):
        in_plane_xz = trials[0].is_in_plane_xz  # No factor changes that.
        chances = [random.Random(trial.seed) for trial in trials]
        tables = [t.let_go(chance).disturbance for t, chance in zip(trials, chances, strict=True)]
        if any(own.tilt_deg for own in levels):
            gravities = np.array([table.gravity_at(0.0) for table in tables])
            gravities[:, 1] *= not in_plane_xz
        hands = [
            hand_of(c.pieces, own, in_plane_xz) for c, own in zip(together, levels, strict=True)
        ]
        is_sure = _misplace(copies, [hands[number] for number in numbers], chances)
        if any(own.varies_pieces for own in levels):
            _make_unlike(copies, trials, chances)
    stand, fall = verdicts_of(copies, gravities)
    return Verdicts(stand & is_sure, fall & is_sure)


def _build_towers(copies: Copies, together: Sequence[_Combination]) -> None:
    """Gives random towers their own bricks. The board, and each brick's mass, are always alike."""
    start = 0
    for trials, _, _ in together:
        if isinstance(generator := trials[0].setup.subject, Random):
            boxes = generator.boxes(trials[0].setup.config, map(Trial.building_chance, trials))
            copies.without_tables(copies.boxes)[start : start + len(trials), 1:] = boxes
        start += len(trials)


def _misplace(copies: Copies, hands: Sequence[Hand], chances: Sequence[random.Random]) -> Mask:
    """Applies the placement errors. Says which copies surely have those of their trials."""
    errors, is_sure = np.zeros((len(copies.boxes), 3)), np.ones(copies.count, bool)
    pairs = copies.level_with_each_other(-ROUNDING_MM)
    given_mm = np.maximum(*gaps_mm(*(copies.boxes[bodies] for bodies in pairs)))
    is_cut = copies.is_cut[pairs.lower] | copies.is_cut[pairs.upper]
    least_mm = np.where((given_mm < -ROUNDING_MM) & ~is_cut, given_mm, 0) - ROUNDING_MM

    def place(drawn: dict[int, Errors]) -> dict[int, set[int]]:
        copies.without_tables(errors)[list(drawn)] = _as_array(list(drawn.values()))
        is_drawn = np.zeros(copies.count, bool)
        is_drawn[list(drawn)] = True
        chosen = np.flatnonzero(is_drawn[pairs.lower // copies.size])
        boxes = (misplaced(copies.boxes[ends[chosen]], errors[ends[chosen]]) for ends in pairs)
        wrong = chosen[np.maximum(*gaps_mm(*boxes)) < least_mm[chosen]]
        # Only their boxes are known to overlap.
        is_sure[pairs.lower[wrong[is_cut[wrong]]] // copies.size] = False
        found: dict[int, set[int]] = {}
        for body in np.concatenate([ends[wrong] for ends in pairs]).tolist():
            found.setdefault(body // copies.size, set()).add(body % copies.size)
        return {copy: bodies for copy, bodies in found.items() if is_sure[copy]}

    is_sure[draw_errors(hands, chances, place)] = False
    copies.boxes = misplaced(copies.boxes, errors)
    return is_sure


def _make_unlike(copies: Copies, trials: Sequence[Trial], chances: Sequence[random.Random]) -> None:
    count = copies.size - 1
    scales = [
        [(density, friction) for _, density, friction in drawn_unlikeness(count, levels, chance)]
        for levels, chance in zip((t.setup.disturbance for t in trials), chances, strict=True)
    ]
    density_scales, friction_scales = _as_array(scales).transpose(2, 0, 1)
    copies.without_tables(copies.masses_g)[:] *= density_scales
    copies.without_tables(copies.friction_scales)[:] = friction_scales
    copies.friction_scales[~copies.is_loose] = 1


def _as_array(rows: Sequence[Sequence[Sequence[float]]]) -> Array:
    """Like `numpy.array`, which takes three times as long to look through nested lists."""
    numbers = itertools.chain.from_iterable(itertools.chain.from_iterable(rows))
    return np.fromiter(numbers, float).reshape(len(rows), len(rows[0]), -1)
