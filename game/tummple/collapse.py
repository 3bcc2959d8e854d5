"""What follows the release of a piece: falls, and the taking off of what has fallen."""

from collections.abc import Callable
from dataclasses import replace

from game.blocks.config import BlocksConfig
from game.blocks.falls import Aftermath, FallSequence, Progress, TakenOff
from game.blocks.film import ids_in
from game.blocks.pieces import Piece, with_poses, without
from game.core.errors import Refused
from game.tummple.structure import tower_of


def play_out(
    config: BlocksConfig, pieces: tuple[Piece, ...], watch: Callable[[Progress], None] | None = None
) -> Aftermath:
    """Lets go of the pieces. `watch` gets, as it is computed, what `progress_of` gives later."""
    falls = FallSequence(config, watch, cuts_stillness=True)
    stages = []
    while (stage := falls.play(pieces)).poses or falls.frames:
        pieces = with_poses(pieces, stage.poses)
        off = _off_ids(config, pieces)
        stages.append(replace(stage, off=off))
        if not off:
            break
        if watch:
            watch(TakenOff(off))
        pieces = without(pieces, off)
    return Aftermath(tuple(stages))


def left_standing(
    config: BlocksConfig, pieces: tuple[Piece, ...], aftermath: Aftermath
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


def _off_ids(config: BlocksConfig, pieces: tuple[Piece, ...]) -> tuple[int, ...]:
    return tuple(pieces[index].id for index in tower_of(config, pieces).off)
