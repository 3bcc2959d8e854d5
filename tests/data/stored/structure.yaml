name: cantilever
pieces:
- {kind: base, size: [120, 50, 10], at: [0, 0, 5], yaw: 0, fixed: true}
- {kind: brick, size: [75, 25, 15], at: [50, 0, 17.5], yaw: 0}
- {kind: white, size: [18, 18, 9], at: [40, 0, 25], yaw: 0}
