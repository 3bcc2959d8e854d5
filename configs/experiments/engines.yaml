name: Statics beside pybullet alone
description: >-
  A harmonic stack balances up to a reach of exactly 1. Statics finds that edge. pybullet alone
  drops tall stacks that should stand. Both engines get the same draws.
structure: {generator: harmonic, bricks: 16}
sweep:
  reach: [0.8, 0.9, 0.95, 0.98, 1.02]
  rules.physics.engine: [auto, bullet]
  error_mm: 0.05
trials: 6
seed: 1
quick: true
