"""Plain values that every part of the window uses. Nothing here imports Panda3D."""
