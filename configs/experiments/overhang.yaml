name: Overhang against placement error
description: >-
  Six bricks lean out over a ledge in the harmonic pattern. At a reach of 1 they only just balance.
  How far can an unsteady hand go?
structure: {generator: harmonic, bricks: 6}
sweep:
  reach: {from: 0.7, to: 1, steps: 7}
  error_mm: [0.25, 0.5, 1, 2, 4]
trials: 400
seed: 1
quick: true
