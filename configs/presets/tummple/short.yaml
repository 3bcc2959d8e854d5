# A game of about five minutes.
bricks: {count: 20}
tumps: {white: 6, yellow: 4}
