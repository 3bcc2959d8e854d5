# Two pillars and a lintel, standing on the table.
name: gate
pieces:
  - {kind: brick, side: upright, at: [-25, 0, 37.5], yaw: 90}
  - {kind: brick, side: upright, at: [25, 0, 37.5], yaw: 90}
  - {kind: brick, side: wide, at: [0, 0, 82.5]}
  - {kind: yellow, at: [0, 0, 90]}
