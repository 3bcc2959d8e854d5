# A brick whose centre is 10 mm inside the edge of a fixed base, with a tump on it.
name: cantilever
pieces:
  - {kind: base, size: [120, 50, 10], at: [0, 0, 5], fixed: true}
  - {kind: brick, side: wide, at: [50, 0, 17.5], yaw: 0}
  - {kind: white, at: [40, 0, 25]}
