name: Tower height against a bump
description: >-
  A column of bricks, each on its narrow side, stands on a table that is knocked in a random
  direction. A trial is a collapse if a brick falls; rocking and sliding do not count.
structure: {generator: column, side: small}
sweep:
  bump_mm_s: [50, 100, 150, 250, 400]
  bricks: [2, 4, 8]
trials: 12
seed: 1
