name: An arch's thickness against tilt
description: >-
  A semicircular arch of 36 voussoirs stands on a table that dips along its span. It needs a
  thickness of 0.1075 of its middle radius to stand at all, and more to bear a tilt.
structure: {generator: arch, voussoirs: 36}
sweep:
  thickness: [0.1, 0.11, 0.125, 0.15, 0.175, 0.2, 0.25]
  tilt_deg: {from: 0, to: 20, steps: 11}
  tilt_towards_deg: 0
  friction: 1
trials: 1
quick: true
