# Piece 1 has its centre beyond the ledge. Only piece 2, standing on its tail, holds it up.
name: counterweight
pieces:
  - {kind: base, size: [120, 50, 60], at: [0, 0, 30], fixed: true}
  - {kind: brick, side: wide, at: [70, 0, 67.5]}
  - {kind: brick, side: upright, at: [45, 0, 112.5]}
