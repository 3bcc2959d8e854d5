name: How far apart may dominoes stand?
description: >-
  Eight bricks stand upright in a row, placed by an unsteady hand, and the first is pushed. They are
  75 mm tall. See how many fall as the gap between them grows.
structure: {generator: dominoes, bricks: 8}
sweep:
  gap_mm: [10, 25, 40, 55, 65, 70, 80]
  error_mm: 1
trials: 4
seed: 1
