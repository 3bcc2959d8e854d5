# pybullet alone decides what stands, for comparison. Some towers that should stand will fall.
physics: {engine: bullet}
