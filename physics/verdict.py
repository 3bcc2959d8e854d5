"""The answer to "does anything move?", the same whether or not the fall is played out."""

from collections.abc import Sequence
from dataclasses import dataclass

from physics.body import Body
from physics.fall import Settled, Watcher, anything_travels, play_out
from physics.settings import PhysicsSettings
from physics.statics import Proof, loose_bodies, prove
from physics.table_motion import STILL_TABLE, AnyMotion

# Where only a simulation can tell, a body that goes less far than this has only bedded in.
BEDDING_MM = 1.0
# With no statics to hold it, a tall stack sags on pybullet's soft contacts by more than that.
_SAGGING_MM = 5.0


@dataclass(frozen=True, slots=True)
class Decision:
    stands: bool
    by_pybullet_alone: bool  # Statics gave up, or is switched off.


@dataclass(frozen=True, slots=True)
class FullVerdict(Decision):
    moved: tuple[int, ...]
    settled: Settled


def decide(
    bodies: Sequence[Body], settings: PhysicsSettings, shove: AnyMotion = STILL_TABLE
) -> Decision:
    """Whether the bodies stand. Simulates only while statics leaves it in doubt."""
    proof = prove(bodies, settings, shove)
    if not _is_in_doubt(proof, bodies):
        return Decision(proof is Proof.STANDS, False)
    travels = anything_travels(bodies, settings, shove, proof, _allowed_mm(settings))
    return Decision(not travels, proof is Proof.NONE)


def quick_verdict(
    bodies: Sequence[Body], settings: PhysicsSettings, shove: AnyMotion = STILL_TABLE
) -> bool:
    return decide(bodies, settings, shove).stands


def full_verdict(
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    shove: AnyMotion = STILL_TABLE,
    watch: Watcher | None = None,
) -> FullVerdict:
    proof = prove(bodies, settings, shove)
    settled = play_out(bodies, settings, shove, proof, watch)
    has_bedded_in = _is_in_doubt(proof, bodies) and settled.furthest_mm <= _allowed_mm(settings)
    if proof is Proof.STANDS or has_bedded_in:
        return FullVerdict(True, proof is Proof.NONE, (), settled)
    if settled.moved:
        return FullVerdict(False, proof is Proof.NONE, settled.moved, settled)
    # The bodies rocked and came back, or lost their balance too narrowly for pybullet to show it.
    rocked = {pose.index for frame in settled.frames for pose in frame.poses}
    loose = (loose_bodies(bodies, settings, gravity) for gravity in shove.gravities())
    return FullVerdict(
        False, proof is Proof.NONE, tuple(sorted(rocked or set().union(*loose))), settled
    )


def _allowed_mm(settings: PhysicsSettings) -> float:
    return _SAGGING_MM if settings.bullet_only else BEDDING_MM


def _is_in_doubt(proof: Proof, bodies: Sequence[Body]) -> bool:
    if proof is Proof.FALLS:
        # In a heap, a pose rounded by a hair can lose a contact that would soon be found again.
        return not all(body.fixed or body.is_flat for body in bodies)
    return proof is Proof.NONE
