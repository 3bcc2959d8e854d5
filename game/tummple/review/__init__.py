"""Grades the placements of a game of tummple!, and rates its rolls."""
