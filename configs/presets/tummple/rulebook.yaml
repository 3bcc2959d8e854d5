# The game as its rulebook has it. This preset changes nothing.
{}
