"""The answer to "does anything move?", the same whether or not the fall is played out."""

from collections.abc import Sequence
from dataclasses import dataclass

from physics.body import Body
from physics.contacts import find_contacts
from physics.fall import Settled, Watcher, anything_travels, settle
from physics.program import Undecided
from physics.settings import Settings
from physics.shove import NO_SHOVE, Shove
from physics.statics import balances, loose_bodies

# Where only a simulation can tell, a body that goes less far than this has only bedded in.
BEDDING_MM = 1.0
# With no statics to hold it, a tall stack sags on pybullet's soft contacts by more than that.
_SAGGING_MM = 5.0


@dataclass(frozen=True, slots=True)
class Verdict:
    stands: bool
    moved: tuple[int, ...]
    settled: Settled


def quick_verdict(bodies: Sequence[Body], settings: Settings, shove: Shove = NO_SHOVE) -> bool:
    """Whether the bodies stand. Simulates only while statics leaves it in doubt."""
    proved = _proof(bodies, settings, shove)
    if proved is not None:
        return proved
    return not anything_travels(bodies, settings, shove, _allowed_mm(settings))


def full_verdict(
    bodies: Sequence[Body],
    settings: Settings,
    shove: Shove = NO_SHOVE,
    watch: Watcher | None = None,
) -> Verdict:
    proved = _proof(bodies, settings, shove)
    if proved:
        return Verdict(True, (), Settled(tuple(bodies)))
    settled = settle(bodies, settings, watch, shove)
    if proved is None and settled.furthest_mm <= _allowed_mm(settings):
        return Verdict(True, (), settled)
    if settled.moved:
        return Verdict(False, settled.moved, settled)
    # The bodies rocked and came back, or lost their balance too narrowly for pybullet to show it.
    rocked = {pose.index for frame in settled.frames for pose in frame.poses}
    loose = (loose_bodies(bodies, settings, gravity) for gravity in shove.gravities())
    return Verdict(False, tuple(sorted(rocked or set().union(*loose))), settled)


def _allowed_mm(settings: Settings) -> float:
    return _SAGGING_MM if settings.bullet_only else BEDDING_MM


def _proof(bodies: Sequence[Body], settings: Settings, shove: Shove) -> bool | None:
    """None if statics cannot be trusted to tell."""
    if all(body.fixed for body in bodies):
        return True
    if settings.bullet_only:
        return None
    contacts = find_contacts(bodies, settings)
    try:
        if all(balances(bodies, contacts, settings, gravity) for gravity in shove.gravities()):
            return True
    except Undecided:
        return None
    # In a heap, a pose rounded by a hair can lose a contact that the body would soon find again.
    return False if all(body.fixed or body.is_flat for body in bodies) else None
