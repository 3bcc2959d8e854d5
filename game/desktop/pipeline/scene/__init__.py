"""A position of Pipeline in 3D, with its animations, highlights and tooltips."""
