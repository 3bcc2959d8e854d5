# The held piece sways a little, and more the higher it is held.
placing: {sway_mm: 1.5}
