"""What lies behind a verdict: how a structure gives way, and how narrowly it stands."""

from collections.abc import Sequence
from dataclasses import replace

from physics.balance import Balance
from physics.body import TABLE, Body
from physics.contacts import find_contacts
from physics.equilibrium import Proof
from physics.joints import leaders_of
from physics.mechanism import mechanism_of, with_edges_caught
from physics.settings import MaterialFriction, PhysicsSettings
from physics.statics import balance_of, prove, stands
from physics.table_motion import TableMotion
from physics.vectors import DOWN, Array, Vector

# The statics and the falls are tested up to this ratio.
MOST_MASS_RATIO = 10_000
# No real table is more level than this.
KNIFE_EDGE_DEG = 0.1


def collapse_motion(
    bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN
) -> Array | None:
    """The motion in which the bodies begin to give way, or None if none is proved.

    Each body has a row: its centre of mass's velocity, then its spin in radians. The fastest
    corner goes about 1 mm.
    """
    return mechanism_of(balance_of(bodies, settings, gravity), gravity)


def stands_only_by_friction(bodies: Sequence[Body], settings: PhysicsSettings) -> bool:
    """Whether the bodies stand, but would fall if nothing had any friction."""
    if not stands(bodies, settings):
        return False
    slippery = [replace(body, friction=0.0) for body in bodies]
    no_friction = replace(settings, friction=MaterialFriction(0, 0, 0))
    contacts = find_contacts(bodies, settings, with_passing=True)  # These are known by now.
    return with_edges_caught(Balance(slippery, contacts, no_friction)).prove() is Proof.FALLS


def is_on_knife_edge(bodies: Sequence[Body], settings: PhysicsSettings) -> bool:
    """Whether the bodies stand, but not if the table dips by `KNIFE_EDGE_DEG` along x or y."""
    tilts = (TableMotion(KNIFE_EDGE_DEG, heading_deg) for heading_deg in range(0, 360, 90))
    balance = balance_of(bodies, settings)
    if balance.prove() is not Proof.STANDS:
        return False
    return prove(balance, (tilt.gravity_at(0) for tilt in tilts)) is Proof.FALLS


def mass_ratio_warning(bodies: Sequence[Body]) -> str | None:
    """A warning if the loose bodies' masses differ by more than the solvers are tested for."""
    rigid_g: dict[int, float] = {}
    for body, leader in zip(bodies, leaders_of(bodies), strict=False):
        if leader != TABLE:
            rigid_g[leader] = rigid_g.get(leader, 0.0) + body.mass_g
    masses_g = list(rigid_g.values()) or [1.0]
    if (ratio := max(masses_g) / min(masses_g)) <= MOST_MASS_RATIO * (1 + 1e-9):
        return None
    return (
        f"the heaviest loose piece weighs {ratio:,.0f} times the lightest; "
        f"beyond {MOST_MASS_RATIO:,} times, the answer may be wrong"
    )
