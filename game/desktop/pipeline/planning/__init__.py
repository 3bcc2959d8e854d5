"""From what a player picks to a plan of actions. Nothing here imports Panda3D."""
