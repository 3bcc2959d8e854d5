# A gentler set-up for a first game. It combines with `rulebook` or `published`.
refinement_markers: [4, 4, 4, 5, 5, 5, 6, 6, 6]
upgrades:
  deck: [government, engineering, hr, refined_markets, shops]
valuation:
  deck: [1, 2, 3]
