"""Reviews a game of Pipeline with the expert's search."""
