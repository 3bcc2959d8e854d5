bricks: {count: 6}
