"""Lets go of pieces. Nothing is taken off the table, so a fall has at most one stage."""

from collections.abc import Callable, Sequence

from game.tummple.bodies import body_of, physics_settings
from game.tummple.collapse import Aftermath, Stage
from game.tummple.config import Config
from game.tummple.film import Frame, as_stored, pack
from game.tummple.pieces import Piece, Pose
from physics import NO_SHOVE, Keyframe, Shove, settle


def let_go(
    config: Config,
    pieces: Sequence[Piece],
    shove: Shove = NO_SHOVE,
    watch: Callable[[Frame], None] | None = None,
) -> Aftermath:
    """`watch` gets, as they are computed, the frames that `progress_of` gives later."""
    frames = []

    def shoot(keyframe: Keyframe) -> None:
        poses = (Pose(pieces[pose.index].id, pose.at, pose.quat) for pose in keyframe.poses)
        frames.append(Frame(keyframe.time_s, tuple(poses)))
        if watch:
            watch(as_stored(frames[-1]))

    bodies = [body_of(piece, config) for piece in pieces]
    settled = settle(bodies, physics_settings(config), shoot, shove)
    if not frames:
        return Aftermath()
    changed = tuple(
        Pose(piece.id, after.at, after.quat, after.prop)
        for piece, before, after in zip(pieces, bodies, settled.bodies, strict=True)
        if after != before
    )
    return Aftermath((Stage(pack(frames), changed, (), settled.came_to_rest),))
