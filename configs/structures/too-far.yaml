# Each brick is well supported by the one beneath it, but together they reach too far.
name: too-far
pieces:
  - {kind: base, size: [120, 50, 60], at: [0, 0, 30], fixed: true}
  - {kind: brick, side: wide, at: [40, 0, 67.5]}
  - {kind: brick, side: wide, at: [62, 0, 82.5]}
  - {kind: brick, side: wide, at: [84, 0, 97.5]}
