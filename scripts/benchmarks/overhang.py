"""Falls of a six-brick overhang beside MuJoCo's: how quick they are, and how exact.

The truth is taken to be MuJoCo with stiff contacts and steps of 0.1 ms. A fall's error is the
furthest that a brick is from its true place when the first has dropped 50 mm. Once the bricks land,
no two engines agree.
"""

import random
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import mujoco
import numpy as np

from benchmarks.measurement import Measurement
from benchmarks.mujoco_peer import STIFF, STOCK, Trial, model_of
from benchmarks.structures import shifted
from game import lab
from physics import Body, PhysicsSettings, full_verdict
from physics.vectors import Array

_TRIALS, _ERROR_MM, _DROP_MM = 100, 2, 50
_FRAME_S, _FRAMES = 0.03, 33
_TRUE = STIFF._replace(step_s=0.0001)

# Gives each loose brick's place at each keyframe.
Engine = Callable[[Sequence[Body]], Array]


def measure() -> Iterator[Measurement]:
    engines: dict[str, Engine] = {
        "ours, to its proved rest": _in_ours,
        "MuJoCo as it comes, for a second": partial(_in_mujoco, STOCK),
        "MuJoCo, stiff, in steps of 0.5 ms": partial(_in_mujoco, STIFF),
    }
    seconds, errors_mm = dict.fromkeys(engines, 0.0), {name: list[float]() for name in engines}
    _in_ours(_overhang(random.Random(0)))  # Imports pybullet, as a run does only once.
    chance = random.Random(1)
    for bodies in (_overhang(chance) for _ in range(_TRIALS)):
        truth = _in_mujoco(_TRUE, bodies)
        has_dropped = (truth[0, :, 2] - truth[:, :, 2]).max(axis=1) > _DROP_MM
        for name, engine in engines.items():
            started_s = time.process_time()
            places = engine(bodies)
            seconds[name] += time.process_time() - started_s
            if frame := has_dropped.argmax():
                apart = places[min(frame, len(places) - 1)] - truth[frame]
                errors_mm[name].append(float(np.linalg.norm(apart, axis=1).max()))
    for name, errors in errors_mm.items():
        yield Measurement(name, _TRIALS / seconds[name], "a second")
        yield Measurement("  median error", statistics.median(errors), "mm")
        yield Measurement("  nine in ten are within", statistics.quantiles(errors, n=10)[-1], "mm")
    ours_s, stock_s, _ = seconds.values()
    yield Measurement("ours over MuJoCo as it comes", stock_s / ours_s, "times", None, 2)


def _overhang(chance: random.Random) -> list[Body]:
    stack = lab.generate("harmonic", bricks=6, reach=0.98).bodies
    error = partial(chance.gauss, 0, _ERROR_MM)
    return [body if body.fixed else shifted(body, (error(), error(), 0)) for body in stack]


def _in_ours(bodies: Sequence[Body]) -> Array:
    frames = [[body.at for body in bodies]]
    for frame in full_verdict(bodies, PhysicsSettings()).settled.frames:
        frames.append(list(frames[-1]))
        for pose in frame.poses:
            frames[-1][pose.index] = pose.at
    return np.array(frames)[:, [not body.fixed for body in bodies]]


def _in_mujoco(trial: Trial, bodies: Sequence[Body]) -> Array:
    model = model_of(bodies, PhysicsSettings().friction.wood, trial)
    model.opt.noslip_iterations = 0  # They stop creep at rest, and only slow a fall down.
    data = mujoco.MjData(model)
    frames = [data.qpos.copy()]
    for _ in range(_FRAMES):
        mujoco.mj_step(model, data, round(_FRAME_S / trial.step_s))
        frames.append(data.qpos.copy())
    return 1000 * np.reshape(frames, (len(frames), -1, 7))[:, :, :3]
