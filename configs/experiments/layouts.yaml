name: Base layouts in whole games
description: >-
  Two bots that place by eye play short games of tummple! on each of the ready-made bases.
  Does the base change how often the structure comes down?
game: {players: "bot:easy,bot:easy"}
rules: short
sweep:
  layout: [side-by-side, end-to-end, t-shape, offset, corner-to-corner]
trials: 6
seed: 1
