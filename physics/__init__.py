"""Rigid pieces on a table: shapes, contacts, statics and falls. Knows no rule of any game.

Lengths are in millimetres and masses in grams. z is up, and the table is the plane z = 0.
"""

from physics.body import TABLE, Body, Material, distance_moved, mass_of
from physics.contacts import Contact, find_contacts
from physics.geometry import Hit, gap_mm, near_pairs, overlaps, pick, separation
from physics.settings import Friction, Settings
from physics.shapes import Box, Dome, Hull, Shape
from physics.vectors import NO_TURN, Quat, Vector, compose, rotate, turn_about, yaw_quat

__all__ = [
    "NO_TURN",
    "TABLE",
    "Body",
    "Box",
    "Contact",
    "Dome",
    "Friction",
    "Hit",
    "Hull",
    "Material",
    "Quat",
    "Settings",
    "Shape",
    "Vector",
    "compose",
    "distance_moved",
    "find_contacts",
    "gap_mm",
    "mass_of",
    "near_pairs",
    "overlaps",
    "pick",
    "rotate",
    "separation",
    "turn_about",
    "yaw_quat",
]
