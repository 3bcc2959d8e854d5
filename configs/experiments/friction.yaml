name: Friction against tilt
description: >-
  A crossed tower of four layers stands on a table that is tilted in a random direction. Its bricks
  slide once the tangent of the tilt passes the friction.
structure: {generator: crossed, bricks: 12, gap_mm: 2}
sweep:
  tilt_deg: {from: 5, to: 45, steps: 9}
  friction: [0.2, 0.35, 0.5, 0.65, 0.8]
trials: 30
seed: 1
quick: true
