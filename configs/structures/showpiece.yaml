# The structure behind the menu.
name: showpiece
pieces:
  - {kind: base, at: [0, 50, 5]}
  - {kind: base, at: [0, -35, 5], yaw: 90}
  - {kind: brick, side: upright, at: [-47, 50, 47.5], yaw: 4}
  - {kind: brick, side: upright, at: [5, 53, 47.5], yaw: 86}
  - {kind: brick, side: upright, at: [48, 49, 47.5], yaw: 72}
  - {kind: brick, side: wide, at: [-43, 50, 92.5], yaw: 0}
  - {kind: brick, side: wide, at: [35, 51, 92.5], yaw: -2}
  - {kind: brick, side: small, at: [-3, 52, 112.5], yaw: 2}
  - {kind: brick, side: small, at: [-66, 47, 112.5], yaw: 84}
  - {kind: brick, side: small, at: [61, 47, 112.5], yaw: 94}
  - {kind: brick, side: wide, at: [-69, 50, 132.5], yaw: 4}
  - {kind: brick, side: wide, at: [65, 51, 132.5], yaw: -4}
  - {kind: brick, side: upright, at: [-37, 52, 177.5], yaw: -6}
  - {kind: brick, side: small, at: [40, 51, 152.5], yaw: 92}
  - {kind: brick, side: wide, at: [-89, 47, 147.5], yaw: 10}
  - {kind: brick, side: wide, at: [88, 47, 147.5], yaw: -4}
  - {kind: brick, side: small, at: [-90, 47, 167.5], yaw: 78}
  - {kind: brick, side: wide, at: [36, 47, 172.5], yaw: -12}
  - {kind: brick, side: wide, at: [-90, 45, 187.5], yaw: -16}
  - {kind: brick, side: wide, at: [-34, 53, 222.5], yaw: -14}
  - {kind: brick, side: small, at: [0, -71, 22.5], yaw: 90}
  - {kind: brick, side: wide, at: [2, -83, 42.5], yaw: -8}
  - {kind: yellow, at: [114, 45, 155]}
  - {kind: white, at: [-114, 52, 195]}
  - {kind: white, at: [-15, 48, 230]}
  - {kind: yellow, at: [28, -87, 50]}
