"""Trials that are judged as arrays, against the same trials run one by one."""

import math
import random
from collections import Counter

import pytest

from game import lab
from game.lab.experiments import array_trials, batches
from game.lab.experiments.trials import Trial, trials_of
from game.lab.experiments.workers import local_workers


def experiment_of(structure, sweep, **more):
    return lab.load_experiment(
        {"structure": structure, "sweep": sweep, "trials": 30, "quick": True, **more}
    )


def random_experiment(seed):
    """Layers of one to three boxes, in any order, some of them fixed, heavy or slippery."""
    chance, pieces = random.Random(seed), []
    for layer in range(chance.randint(1, 4)):
        count, shift = chance.choice((1, 1, 2, 3)), chance.uniform(-12, 12)
        pitch = chance.uniform(25, 31)
        for place in range(count):
            across = pitch * (place - (count - 1) / 2) + shift
            x, y = (across, shift) if layer % 2 else (shift, across)
            piece = {"kind": "brick", "at": [x, y, 7.5 + 15 * layer], "yaw": 90 * (layer % 2)}
            own = [{"fixed": True}, {"mass_g": 90}, {"friction": 0.02}, {}, {}, {}, {}]
            pieces.append(piece | chance.choice(own))
    chance.shuffle(pieces)
    sweep = {
        "error_mm": chance.choice((0.5, 2, 6)),
        "error_deg": chance.choice((0, 2)),
        "tilt_deg": chance.choice((0, 0, 4, 12)),
    }
    return experiment_of({"pieces": pieces}, sweep, seed=seed)


def random_solid(chance):
    length, width = chance.uniform(45, 62), chance.uniform(30, 45)
    sides, aside = chance.choice((3, 5, 6)), chance.uniform(-5, 5)
    angles = [math.tau * side / sides for side in range(sides)]
    outline = [(aside + length / 2 * math.cos(at), width / 2 * math.sin(at)) for at in angles]
    return chance.choice(
        (
            {"kind": "box", "size": [length, width, 20], "centre_of_mass": [aside, 3, 2]},
            {"kind": "cylinder", "size": [width, width, 20]},
            {"kind": "hull", "vertices": [[x, y, z] for x, y in outline for z in (-10, 10)]},
        )
    )


def random_prisms(seed):
    """A slab on one or two columns of boxes, discs and prisms."""
    chance, pieces = random.Random(seed), []
    columns = chance.choice(((0,), (-36, 36)))
    for x in columns:
        for z in (10, 30, 50):
            at = [x + chance.uniform(-4, 4), chance.uniform(-6, 6), z]
            pieces.append(random_solid(chance) | {"at": at, "yaw": chance.uniform(0, 360)})
    pieces.append({"kind": "box", "size": [90, 30, 6], "at": [0, 0, 63]})
    return experiment_of({"pieces": pieces}, {"error_mm": [3, 7], "error_deg": 20}, seed=seed)


def random_towers(seed):
    sweep = {"error_mm": seed % 3, "tilt_deg": 5 * (seed % 2), "spread": [0.3, 0.8]}
    sweep |= {"seed": [None, 1]} if seed % 4 == 0 else {}
    return experiment_of({"generator": "random", "bricks": 3 + seed % 8}, sweep, seed=seed)


def unlike_bricks(seed):
    """They tip for their densities, or slide for their frictions."""
    sweep = {"error_density": 0.3, "error_friction": 0.2, "tilt_deg": (0, 22)[seed % 2]}
    crossed, overhang = {"generator": "crossed", "bricks": 6}, {"generator": "harmonic"}
    return experiment_of(crossed if seed % 2 else overhang, sweep, seed=seed)


def sweep_in_a_plane(seed):
    sweep = {"reach": [0.6, 0.9], "error_mm": seed % 3, "tilt_deg": 8, "remove": ["none", 4]}
    sweep |= {"tilt_towards_deg": 70} if seed % 2 else {}
    return experiment_of({"generator": "harmonic"}, sweep, seed=seed, plane="xz")


def judged_as_arrays(experiment, monkeypatch, numbers=range(30)):
    """Each trial with its finding, which is None where it was left to be run by itself."""
    combinations = range(experiment.combination_count)
    trials = [trial for each in combinations for trial in trials_of(experiment, each, numbers)]
    with monkeypatch.context() as patch:
        patch.setattr(Trial, "run", lambda trial: None)
        return list(zip(trials, array_trials.findings_of(experiment, trials), strict=True))


@pytest.mark.parametrize(
    "drawn", [random_experiment, random_prisms, random_towers, unlike_bricks, sweep_in_a_plane]
)
def test_what_arrays_find_is_what_each_trial_finds_by_itself(drawn, monkeypatch):
    verdicts = Counter()
    for seed in range(24):
        for trial, finding in judged_as_arrays(drawn(seed), monkeypatch, range(12)):
            if finding:
                assert finding == trial.run(), (seed, trial.number)
                verdicts[finding.verdict] += 1
    assert min(verdicts["stands"], verdicts["falls"]) > 25


def test_arrays_find_the_counterweights_that_hold_a_diamond(monkeypatch):
    """Diamonds stand up to a width of 4, and not of 5."""
    for width, verdicts in (3, {"stands"}), (4, {"stands"}), (5, {None}):
        diamond = {"generator": "diamond", "width": width}
        found = judged_as_arrays(experiment_of(diamond, {"error_density": 0.001}), monkeypatch)

        assert {finding and finding.verdict for _, finding in found} == verdicts


def test_loads_that_are_shared_anew_never_hold_up_what_falls(monkeypatch):
    diamond = {"generator": "diamond", "gap_mm": 12}
    experiment = experiment_of(diamond, {"error_mm": 3, "error_density": 0.4, "tilt_deg": [0, 3]})

    found = [(f, trial.run()) for trial, f in judged_as_arrays(experiment, monkeypatch)]

    assert all(finding in (None, alone) for finding, alone in found)
    assert sum(alone.verdict == "falls" for _, alone in found) > 10
    assert sum(finding is not None and finding.verdict == "stands" for finding, _ in found) > 10


def test_an_overhang_is_judged_as_arrays_in_batches_of_any_size(monkeypatch):
    overhang = {"generator": "harmonic", "bricks": 6, "reach": 0.9}
    experiment = experiment_of(overhang, {"error_mm": 2})

    together = [finding for _, finding in judged_as_arrays(experiment, monkeypatch)]
    singly = [judged_as_arrays(experiment, monkeypatch, range(n, n + 1))[0][1] for n in range(8)]
    monkeypatch.setattr(array_trials, "_MOST_SIDES", 250)
    in_parts = [finding for _, finding in judged_as_arrays(experiment, monkeypatch)]

    assert {finding.verdict for finding in together} == {"stands", "falls"}
    assert singly == together[:8]
    assert in_parts == together


@pytest.mark.parametrize("factor", ["bump_mm_s", "drop_mm", "error_size_mm"])
def test_trials_in_which_pieces_move_or_change_size_are_run_one_by_one(factor, monkeypatch):
    experiment = experiment_of({"generator": "harmonic", "bricks": 2}, {"error_mm": 2, factor: 0.5})

    assert not any(finding for _, finding in judged_as_arrays(experiment, monkeypatch))


def batch_sizes(experiment, start):
    with local_workers(1) as alone:
        return [len(batch.lines) for batch in batches.batches_in_order(experiment, alone, start)]


def test_trials_for_arrays_are_never_handed_out_one_by_one(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_S", 0)  # As if the machine were very slow.
    experiment = experiment_of({"generator": "harmonic"}, {"bricks": [60, 1], "error_mm": 2})

    assert batch_sizes(experiment, 0) == [30] + [1] * 30


def test_a_batch_takes_in_many_short_combinations_but_no_slow_one(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_S", 1000)  # As if the machine were very quick.
    sweep = {"error_size_mm": [0, 0.1], "reach": {"from": 0.5, "to": 0.9, "steps": 20}}
    experiment = experiment_of({"generator": "harmonic", "bricks": 1}, sweep, trials=2)

    assert batch_sizes(experiment, 1) == [30, 9] + [1] * 40


def test_blocks_that_arrays_cannot_judge_are_handed_out_one_by_one(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH_S", 0)
    experiment = experiment_of({"generator": "arch", "voussoirs": 3}, {"tilt_deg": 1})

    assert batch_sizes(experiment, 26) == [1] * 4


def test_the_rows_of_a_sweep_are_the_same_with_and_without_arrays(tmp_path, no_charts, monkeypatch):
    sweep = {"bricks": [2, 5], "reach": [0.9, 1.1], "error_mm": [0, 3], "tilt_deg": [0, 4]}
    experiment = experiment_of({"generator": "harmonic"}, sweep, trials=7)

    lab.run_experiment(experiment, tmp_path / "arrays")
    monkeypatch.setattr(array_trials, "FEWEST_TRIALS", math.inf)
    lab.run_experiment(experiment, tmp_path / "singly")

    arrays, singly = (
        (tmp_path / each / "results.csv").read_text() for each in ("arrays", "singly")
    )
    assert arrays == singly
