"""The answer to "does anything move?", the same whether or not the fall is played out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from physics.balance import Balance
from physics.body import Body
from physics.contacts import find_contacts
from physics.equilibrium import Proof
from physics.fall import Release, Settled, settle
from physics.keyframes import Watcher
from physics.moving_supports import support_path
from physics.scale import scale_of
from physics.settings import MaterialFriction, PhysicsSettings
from physics.statics import prove
from physics.table_motion import STILL_TABLE, AnyMotion

# Where only a simulation can tell, a brick that goes less far than this has only bedded in.
BEDDING_MM = 1.0
# With no statics to hold it, a tall stack sags on pybullet's soft contacts by more than that.
_SAGGING_MM = 5.0
# A heap that slid to a stop has friction at its very limit, which a rounded pose can pass.
_SPARE_FRICTION = 1.1


@dataclass(frozen=True, slots=True)
class Decision:
    """Whether the bodies stand, and who said so."""

    stands: bool
    by_pybullet_alone: bool  # Statics gave up, or is switched off.


@dataclass(frozen=True, slots=True)
class FullVerdict(Decision):
    moved: tuple[int, ...]
    settled: Settled


def decide(
    bodies: Sequence[Body], settings: PhysicsSettings, disturbance: AnyMotion = STILL_TABLE
) -> Decision:
    """Whether the bodies stand. Simulates only while statics leaves it in doubt."""
    if path := support_path(bodies, settings):
        if path.ending != "stands" or disturbance == STILL_TABLE:
            return Decision(path.ending == "stands", False)
        bodies = path.bodies
    release = Release(bodies, settings, disturbance)
    if not _is_in_doubt(release):
        return Decision(release.proof is Proof.STANDS, False)
    travels = release.anything_travels(_allowed_mm(release))
    return Decision(not travels, release.proof is Proof.NONE)


def quick_verdict(
    bodies: Sequence[Body], settings: PhysicsSettings, disturbance: AnyMotion = STILL_TABLE
) -> bool:
    """Whether the bodies stand."""
    return decide(bodies, settings, disturbance).stands


def full_verdict(
    bodies: Sequence[Body],
    settings: PhysicsSettings,
    disturbance: AnyMotion = STILL_TABLE,
    watch: Watcher | None = None,
    rate_hz: float | None = None,
) -> FullVerdict:
    """The verdict of `decide`, with the whole fall played out."""
    if support_path(bodies, settings):
        decision = decide(bodies, settings, disturbance)
        settled = settle(bodies, settings, watch, disturbance, rate_hz)
        moved = () if decision.stands else settled.moved
        return FullVerdict(decision.stands, decision.by_pybullet_alone, moved, settled)
    release = Release(bodies, settings, disturbance)
    settled, is_alone = release.play_out(watch, rate_hz), release.proof is Proof.NONE
    if release.proof is Proof.STANDS or (
        settled.furthest_mm <= _allowed_mm(release) and _is_in_doubt(release)
    ):
        return FullVerdict(True, is_alone, (), settled)
    if settled.moved:
        return FullVerdict(False, is_alone, settled.moved, settled)
    # The bodies rocked and came back, or lost their balance too narrowly for pybullet to show it.
    rocked = {pose.index for frame in settled.frames for pose in frame.poses}
    return FullVerdict(False, is_alone, tuple(sorted(rocked or release.giving_way())), settled)


def bedding_mm(bodies: Sequence[Body], settings: PhysicsSettings) -> float:
    """How far a body of this structure can go and only have bedded in."""
    return BEDDING_MM * scale_of(bodies, settings).length


def _allowed_mm(release: Release) -> float:
    allowed_mm = _SAGGING_MM if release.proof is Proof.NONE else BEDDING_MM
    return allowed_mm * scale_of(release.bodies, release.settings, release.movers).length


def _is_in_doubt(release: Release) -> bool:
    """Whether statics leaves the verdict to the simulation.

    It does if it is undecided, and also if a heap falls only by a hair: a rounded pose can lose a
    contact that would soon be found again.
    """
    bodies, settings = release.bodies, release.settings
    if release.proof is not Proof.FALLS or release.thrown:
        return release.proof is not Proof.STANDS
    if release.may_only_roll:
        return True
    if all(body.fixed or body.is_flat for body in bodies):
        return False
    touch_mm = settings.typical_touch_mm(bodies) + _allowed_mm(release)
    kinder = replace(settings, touch_mm=touch_mm, touch_follows_size=False)
    friction = settings.friction
    rougher = MaterialFriction(
        wood=_SPARE_FRICTION * friction.wood,
        plastic=_SPARE_FRICTION * friction.plastic,
        table=_SPARE_FRICTION * friction.table,
        pairs=tuple((one, other, _SPARE_FRICTION * each) for one, other, each in friction.pairs),
    )
    rough = [
        body if body.friction is None else replace(body, friction=_SPARE_FRICTION * body.friction)
        for body in bodies
    ]
    balance = Balance(rough, find_contacts(bodies, kinder), replace(kinder, friction=rougher))
    return prove(balance, release.gravities) is not Proof.FALLS
