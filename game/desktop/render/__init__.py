"""Drawing with Panda3D and Pillow. Knows no game."""
