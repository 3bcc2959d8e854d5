name: Statics beside pybullet alone
description: >-
  A harmonic stack balances up to a reach of exactly 1. Statics finds that edge. pybullet alone
  drops tall stacks that should stand. Both engines get the same draws.
structure: {generator: harmonic, bricks: 24}
sweep:
  reach: [0.7, 0.8, 0.85, 0.9, 0.95, 1.05]
  rules.physics.engine: [auto, bullet]
  error_mm: 0.1
trials: 8
seed: 1
quick: true
