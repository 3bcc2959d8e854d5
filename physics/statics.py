"""Whether a structure can stand, decided without moving anything."""

import enum
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from physics.body import Body
from physics.contacts import Contact, contacts_of_last, find_contacts
from physics.grips import FRICTION_PROVED, Grips
from physics.loads import strip
from physics.program import Program, Undecided
from physics.settings import PhysicsSettings
from physics.table_motion import AnyMotion
from physics.vectors import DOWN, Vector

_PROP_DECIMALS = 9
_LEAST_PROP_G = 1e-7


class Proof(enum.Enum):
    STANDS = enum.auto()
    FALLS = enum.auto()
    NONE = enum.auto()  # The statics is switched off, or reached its limit of work.


def prove(bodies: Sequence[Body], settings: PhysicsSettings, shove: AnyMotion) -> Proof:
    if all(body.fixed for body in bodies):
        return Proof.STANDS
    if settings.bullet_only:
        return Proof.NONE
    return _proof(bodies, find_contacts(bodies, settings), settings, shove.gravities())


def stands(bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN) -> bool:
    """Whether pushes within friction were found to balance every body. `gravity` is in g."""
    return _proof(bodies, find_contacts(bodies, settings), settings, [gravity]) is Proof.STANDS


def _proof(
    bodies: Sequence[Body],
    contacts: Sequence[Contact],
    settings: PhysicsSettings,
    gravities: list[Vector],
) -> Proof:
    try:
        holds = all(_balances(bodies, contacts, settings, gravity) for gravity in gravities)
    except Undecided:
        return Proof.NONE
    return Proof.STANDS if holds else Proof.FALLS


def _balances(
    bodies: Sequence[Body], contacts: Sequence[Contact], settings: PhysicsSettings, gravity: Vector
) -> bool:
    if gravity != DOWN:
        program = whole_program(bodies, contacts, settings, gravity)
        return program.balances(program.weights(gravity))
    core = strip(bodies, contacts, settings)
    if core is None or not core.free:
        return core is not None
    return Program(bodies, Grips.of(bodies, core.contacts, settings), core.free).balances(
        core.loads
    )


def loose_bodies(
    bodies: Sequence[Body], settings: PhysicsSettings, gravity: Vector = DOWN
) -> tuple[int, ...]:
    """The bodies that give way, and those that cannot stand without them."""
    program = whole_program(bodies, find_contacts(bodies, settings), settings, gravity)
    return tuple(sorted(program.shed(program.weights(gravity))))


class CandidateChecker:
    """Answers "would it stand with one more body?" for many candidates, in any order."""

    def __init__(self, bodies: Sequence[Body], settings: PhysicsSettings) -> None:
        self._bodies = tuple(bodies)
        self._settings = settings
        self._contacts = find_contacts(bodies, settings)

    def stands_with(self, *extra: Body, gravity: Vector = DOWN) -> bool:
        bodies, contacts = list(self._bodies), list(self._contacts)
        for body in extra:
            bodies.append(body)
            contacts += contacts_of_last(bodies, self._settings)
        return _proof(bodies, contacts, self._settings, [gravity]) is Proof.STANDS


def whole_program(
    bodies: Sequence[Body],
    contacts: Sequence[Contact],
    settings: PhysicsSettings,
    gravity: Vector = DOWN,
    without: Collection[int] = (),
) -> Program:
    free = [index for index, body in enumerate(bodies) if not (body.fixed or index in without)]
    return Program(bodies, Grips.of(bodies, contacts, settings), free, gravity)


def propped(bodies: Sequence[Body], settings: PhysicsSettings) -> tuple[Body, ...]:
    """The bodies with the least props that make them stand: none, if they do so already."""
    bare = [replace(body, holding_force=()) if body.holding_force else body for body in bodies]
    contacts = find_contacts(bare, settings)
    if _proof(bare, contacts, settings, [DOWN]) is Proof.STANDS:
        return tuple(bare)
    grips = Grips.of(bare, contacts, settings)
    # With less friction than any later verdict is sure to find, the props will always do.
    cautious = replace(grips, friction=grips.friction * FRICTION_PROVED**2)
    program = Program(bare, cautious, [i for i, body in enumerate(bare) if not body.fixed])
    # Wherever the search stops, its slack balances the bodies. It is just not the least.
    program.giving_way(program.weights())
    slack = program.slack().round(_PROP_DECIMALS) + 0.0
    return tuple(
        replace(body, holding_force=tuple(prop.tolist()))
        if np.abs(prop).max() > _LEAST_PROP_G
        else body
        for body, prop in zip(bare, slack, strict=True)
    )
