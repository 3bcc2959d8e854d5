name: A wall's height against a tilt and its direction
description: >-
  A wall in running bond stands on a table that dips along the wall (0°), across it (90°) or
  between. Across, it topples once the tangent of the tilt passes its thickness over its height.
structure: {generator: wall, width: 3, gap_mm: 1}
sweep:
  tilt_deg: {from: 5, to: 30, steps: 6}
  courses: [4, 8, 12]
  tilt_towards_deg: [0, 30, 60, 90]
trials: 1
quick: true
