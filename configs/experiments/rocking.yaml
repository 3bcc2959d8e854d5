name: A rocking block's overturning spectrum
description: >-
  A block 0.8 m wide and 3.1 m tall, too rough to slide, meets one cycle of a sine. A short pulse
  must be far stronger than a long one to overturn it, and a stronger pulse can leave standing a
  block that a weaker one overturns.
structure:
  name: block
  pieces:
    - {kind: box, size: [12000, 4000, 200], at: [0, 0, 100], fixed: true, friction: 10}
    - {kind: box, size: [795, 1500, 3114], at: [0, 0, 1757], friction: 10}
plane: xz
ground_motion: {pulse: sine}
sweep:
  period_s: [0.37, 0.42, 0.49, 0.59, 0.73, 0.98, 1.47, 2.94]
  amplitude_g: {from: 0.2, to: 3, steps: 15}
  shake_towards_deg: 0
trials: 1
