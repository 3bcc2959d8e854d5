"""Rigid pieces on a table: shapes, contacts, statics and falls. Knows no rule of any game.

Lengths are in millimetres and masses in grams. z is up, and the table is the plane z = 0.
"""

from physics.body import TABLE, Body, Material, distance_moved, mass_of
from physics.contacts import Contact, find_contacts
from physics.fall import Settled, settle
from physics.forces import ContactForce, contact_forces
from physics.geometry import Hit, gap_mm, near_pairs, overlaps, pick, separation
from physics.keyframes import Keyframe, Pose
from physics.margin import Margin, tilt_margin
from physics.program import Undecided
from physics.settings import Friction, Settings
from physics.shapes import Box, Dome, Hull, Shape
from physics.shove import NO_SHOVE, Shove
from physics.statics import Prospect, loose_bodies, stands
from physics.vectors import NO_TURN, Quat, Vector, compose, rotate, turn_about, yaw_quat
from physics.verdict import Verdict, full_verdict, quick_verdict

__all__ = [
    "NO_SHOVE",
    "NO_TURN",
    "TABLE",
    "Body",
    "Box",
    "Contact",
    "ContactForce",
    "Dome",
    "Friction",
    "Hit",
    "Hull",
    "Keyframe",
    "Margin",
    "Material",
    "Pose",
    "Prospect",
    "Quat",
    "Settings",
    "Settled",
    "Shape",
    "Shove",
    "Undecided",
    "Vector",
    "Verdict",
    "compose",
    "contact_forces",
    "distance_moved",
    "find_contacts",
    "full_verdict",
    "gap_mm",
    "loose_bodies",
    "mass_of",
    "near_pairs",
    "overlaps",
    "pick",
    "quick_verdict",
    "rotate",
    "separation",
    "settle",
    "stands",
    "tilt_margin",
    "turn_about",
    "yaw_quat",
]
