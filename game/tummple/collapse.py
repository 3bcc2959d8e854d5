"""What follows the release of a piece: falls, and the taking off of what has fallen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from game.core.errors import Refused
from game.tummple.config import Config
from game.tummple.film import Frame, as_stored, ids_in, pack, unpack
from game.tummple.pieces import Piece, Pose, with_poses, without
from game.tummple.structure import structure_of
from physics import Keyframe, settle


@dataclass(frozen=True)
class Stage:
    """One fall. The pieces that are off then vanish together, which may start the next."""

    film: str
    poses: tuple[Pose, ...]  # At rest, of the pieces that changed.
    off: tuple[int, ...]
    came_to_rest: bool  # False if the fall was cut short at its longest time.


@dataclass(frozen=True)
class Aftermath:
    """The outcome of a placement. It has no stages if nothing moved."""

    stages: tuple[Stage, ...] = ()


@dataclass(frozen=True)
class TakenOff:
    """These pieces vanish, after the frames so far."""

    ids: tuple[int, ...]


Progress = Frame | TakenOff


def play_out(
    config: Config, pieces: tuple[Piece, ...], watch: Callable[[Progress], None] | None = None
) -> Aftermath:
    """Lets go of the pieces. `watch` gets, as it is computed, what `progress_of` gives later."""
    camera = _Camera(watch)
    stages = []
    while stage := _fall(config, pieces, camera):
        stages.append(stage)
        if not stage.off:
            break
        camera.show(TakenOff(stage.off))
        pieces = without(with_poses(pieces, stage.poses), stage.off)
    return Aftermath(tuple(stages))


def progress_of(aftermath: Aftermath) -> Iterator[Progress]:
    """The animation of a recorded outcome. Raises `ValueError` if its keyframes are damaged."""
    for stage in aftermath.stages:
        yield from unpack(stage.film)
        if stage.off:
            yield TakenOff(stage.off)


def left_standing(
    config: Config, pieces: tuple[Piece, ...], aftermath: Aftermath
) -> tuple[Piece, ...]:
    """What stays on the table. Refuses an outcome whose poses do not bear out what it took off."""
    for stage in aftermath.stages:
        named = ids_in(stage.film).union(pose.id for pose in stage.poses)
        if not named.issubset(piece.id for piece in pieces):
            raise Refused("outcome-follows", "The fall moves a piece that is not on the table.")
        pieces = with_poses(pieces, stage.poses)
        if (off := _off_ids(config, pieces)) != stage.off:
            reason = f"The fall takes off pieces {list(stage.off)}, but those off are {list(off)}."
            raise Refused("outcome-follows", reason)
        pieces = without(pieces, stage.off)
    return pieces


def _fall(config: Config, pieces: tuple[Piece, ...], camera: "_Camera") -> Stage | None:
    structure = structure_of(config, pieces)
    camera.begin(pieces)
    settled = settle(structure.bodies, structure.settings, camera.shoot)
    poses = tuple(
        Pose(piece.id, after.at, after.quat, after.prop)
        for piece, before, after in zip(pieces, structure.bodies, settled.bodies, strict=True)
        if after != before
    )
    if not (poses or camera.frames):
        return None
    off = _off_ids(config, with_poses(pieces, poses))
    return Stage(pack(camera.frames), poses, off, settled.came_to_rest)


def _off_ids(config: Config, pieces: tuple[Piece, ...]) -> tuple[int, ...]:
    return tuple(pieces[index].id for index in structure_of(config, pieces).off)


class _Camera:
    """Names the pieces in physics' keyframes, and cuts the stillness at the end of each fall."""

    def __init__(self, watch: Callable[[Progress], None] | None) -> None:
        self.frames: list[Frame] = []
        self._watch = watch
        self._pieces: tuple[Piece, ...] = ()
        self._start_s = 0.0
        self._pause: Frame | None = None

    def begin(self, pieces: tuple[Piece, ...]) -> None:
        if self.frames:
            self._start_s = self.frames[-1].time_s
        self._pieces, self.frames, self._pause = pieces, [], None

    def shoot(self, keyframe: Keyframe) -> None:
        poses = (Pose(self._pieces[pose.index].id, pose.at, pose.quat) for pose in keyframe.poses)
        frame = Frame(self._start_s + keyframe.time_s, tuple(poses))
        if not frame.poses:
            self._pause = frame
            return
        for kept in (self._pause, frame) if self._pause else (frame,):
            self.frames.append(kept)
            if self._watch:
                self._watch(as_stored(kept))
        self._pause = None

    def show(self, taken: TakenOff) -> None:
        if self._watch:
            self._watch(taken)
