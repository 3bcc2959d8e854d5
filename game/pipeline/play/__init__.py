"""The rules, one part of the game to a module: what is offered, refused and what happens."""
