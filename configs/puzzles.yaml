# The pipe puzzles. The rulebook gives no figures, so all of these are our own.

# The level to play, from 1. Levels past the last one below are generated.
level: 1

points:
  solved: 100             # For any solution.
  moves: 100              # In full at par, the fewest moves possible; half at twice as many.
  time: 50                # In full within the par time; half at twice as long.
  par_seconds_a_move: 5   # The par time is this for each move of par.

generated:
  first_size: [10, 7]     # Columns and rows. Both grow by one every few levels.
  largest_size: [12, 8]
  levels_a_size: 5
  percent: {blocked: 15, empty: 4, crossings: 12, double_elbows: 12, arrows: 30, fixed: 15}
  movable: 2              # Pieces that are taken out of the route and left elsewhere.
  hardest_of: 20          # So many are made, and the one that needs most moves is played.

# A grid has spaces between its cells.
#   S> D<     the source and the destination, with the side that is open: ^ > v or <
#   ─ │       straights (or type - |)
#   └ ┌ ┐ ┘   elbows (or type L F 7 J)
#   ┼         a crossing (or type +)
#   / \       double elbows: the stroke is the wall between the two bends
#   ─> └^     an arrow, pointing to the side on which the water leaves
#   ─! ─*     a fixed piece, and a movable one
#   . #       an empty cell, and a blocked one
levels:
  - title: First drop
    tip: Turn the middle piece so that the water can pass.
    grid: |
      S>  ─   │   ─   D<

  - title: Round the bend
    tip: An elbow leads the water round a corner.
    grid: |
      S>  │   ┌   .
      .   .   ┘   D<

  - title: Steps
    tip: Pieces turn both ways. Take the shorter way round.
    grid: |
      S>  ┘   .   .
      .   ┌   ┌   .
      .   .   │   .
      .   .   └   D<

  - title: Spare parts
    tip: You will not need every piece.
    grid: |
      S>  │   ─   ┐
      ┌   └   └   ┘
      └   ─   ┐   └
      └   ─   │   D<

  - title: Bolted down
    tip: A fixed piece will not turn, so plan round it.
    grid: |
      └!  └   │   ─!  ┘
      ┌   │   ┌   D<  ─
      ┌   │!  ─   │   ─
      S>  ┘!  └!  ─   ┘

  - title: Rocks
    tip: Nothing gets through a blocked cell.
    grid: |
      S>  ┐   #   #   ┘
      │   ─   ┐   │   ┘
      #   │   │   ┌   └
      └   ┘   └   D^  │

  - title: The long way
    tip: The straight way is shut. Look for a detour.
    grid: |
      #   ┘   ─   ─!  ┐   ┐
      ┐   ┘   ┐   ┘   │!  Dv
      └   │   ┘   │   ┌   ┘
      S>  ─   ─   ┐   ─   └

  - title: Over and under
    tip: In a crossing, two streams pass without mixing.
    grid: |
      .   .   ┐   ─   ┘   .
      .   #   ─   #   ─   .
      S>  │   ┼   │   └   .
      .   #   ─   #   .   .
      .   .   ┌   ─   ─   D<

  - title: Loop the loop
    tip: The water may pass through one crossing twice.
    grid: |
      #   ┼   ┘   #   ─   ┼
      S>  ┘   ┼   ┐   └   └
      ┐   ┼   │   ┼   ┐   ┐
      │   ─   ┌!  ┘   D>  ┐
      └   ┌   └   ─   ─   ┘!

  - title: Junction
    tip: A crossing never bends the water. Count on it to go straight.
    grid: |
      S>  └   #   │   ┘   └
      ┐   ┌   ┌   ┌   ┼!  ┐
      ┐   ┘   ┌   └   ┼   ┌
      ┘   ┐   ─   ┘   D^  │
      #   ┌   ┼   ┐   │   └

  - title: Two bends in one
    tip: A double elbow holds two bends, and a turn swaps them both.
    grid: |
      │   #   ┐   │   ┘   Dv
      ┌   ┐   ─   \   ┌   ┐
      ┘   \   ┌   │   #   ┐
      ┌   ─   ┐   └   #   #
      S>  └   ┌   #   ┐   /

  - title: Mirrors
    tip: If the water uses both bends of a double elbow, one turn must suit both.
    grid: |
      ─   \   ┐   ┘   ┘   ┌   └
      │   \   ┌   └   \   │   │
      ┌   /   │   ─   └   ┘!  ─
      S>  ─   /   \   /   D<  ─
      /   #   ┘   ┐   ┌   │   ┌

  - title: Knot
    tip: Follow the water as far as it gets, then mend that spot.
    grid: |
      ┘   ┼   └   └   └   ┐   ┼
      S>  │   ┌   ┐   /   ┼   ┘
      ┌   ┌   #   ─   ┘   \   ┘
      ┼   #   ┼   ┐   │   ┼   ┘
      ┼   └   ┘   ┌   D<  └   ┌

  - title: One way
    tip: Water follows an arrow, and never runs against it.
    grid: |
      ┐v  │   ┌>  #   ┌   ─   ┐
      └^  ┘^  ┐<  ─<  ┐   ┘   ┌
      ┐v  └   ┘^  └   ┌v  ┐   └>
      ┘   ┌   │   ┐   ┘   └   D<
      S>  ┐<  ┘   │   ─   ┌   └

  - title: Left or right
    tip: An elbow with an arrow bends only one way, however you turn it.
    grid: |
      └   ┐   ┌   Dv  ┼   ─>  ┘<
      ┌>  ┼   ┌v  ┐   └   #   ─<
      │^  ┘^  ┼   │^  ┼   │   └
      S>  ─   ┘^  ┘   ─<  └^  │^
      ┌   │^  ┼   ┐   └   ─   ┘

  - title: Upstream
    tip: A fixed arrow tells you which way the water must come.
    grid: |
      S>  │   ─   └^  └^! └>  ┐<!
      ─   ─   ┌!  ┐   ┘   D^  │^!
      └   ─   ┼!  ┐!  ┌!  │   │
      │   ┌v  │   ┘   │   └^  ─<
      │   ─   │v! ─>! #   ┌v  ┐
      ┌   │   └^  \   ┌>  ┌v  │^

  - title: Waterworks
    tip: Work from both ends, and meet in the middle.
    grid: |
      │   #   ┌   ┌   ┌   ┐!  └^  ┐
      │v  ┐   ┼   \   ┼   \   /!  ┌>
      S>  \!  ┼   ┼   ┼   ┌>  ┐   ┐v
      ┘   ┼   ┘   └>! └   D>  ┐   ─
      ─>  ─   ┘   │   #   └   └!  ┐
      └^  └   ┌>  ─   #   ┌   ┐   ─

  - title: Mind the gap
    tip: Carry the movable piece to the empty cell that needs it.
    grid: |
      ┘   ─   .   ┘   ┐   ┌   ┌   Dv
      │v  #   #   └!  ─   └>  ┐   ┌
      ─   ─   #   └>  │   ┘^  #   └!
      ─   ┌   ─!  ┘!  ┌!  ┐<  └   ┘!
      ┘   \   └   ┘^  ┐   └   ┼   ┘<
      S>  └   ┐   │   │   └   └   │*

  - title: Spares
    tip: A piece keeps its turn when you move it.
    grid: |
      ┐*  └   ─   ┐   #   ┐   ┌   #
      ┘   ┌!  .   ┘   ┘   ┼!  ┐   ┐
      S>  ┘   │   │   └   .   ─   ┌
      │   └   ─   #   └   ─>  ┘   ┌
      #   │   ┐   │   ┌>  ┌   ┼   D<
      ┐   #   ┐   \*  ┘   ─   ┌v  └>!

  - title: Short of parts
    tip: There are more gaps than movable pieces. Choose well.
    grid: |
      └   │   └   ┐   ┘*  │   .   ┘   ─
      #   ┌   ─   #   ┌!  └   D^  └!  ┌
      ─*  ┌>  ─   │   ┼   /   │   ┐   ─
      #   ─<  ┐   ─   ─   .   ─   ┘   ┘!
      S>  ┼   └   └   └>! \   ┌   └   #
      #   └^  └   │   #   ┐   ┐   ┐   ┌

  - title: Pump house
    tip: Fixed pieces that join up are often part of the answer.
    grid: |
      └!  ┌   ┘   ┐   │   │   ─   ┐v  ┐<!
      S>  ─>! │   └>  ─!  #   ┌!  │   │^*
      ┐   ┌   ┐v  ─   ┼   ┌   .   ┘^  ┌
      ─   ┌!  ─   ─<! ─!  .   └   ┘   ┘!
      └   ┘!  │   │   └   ┌v! \!  ┼   ┐
      └   ─>! ┌   ┐<  ┌   ┼   ┘!  ┌   ┐
      └!  ┐   ┌   │^  ┌   D^  │   ┌   ┘

  - title: Undercity
    tip: Find the whole route before you make a move.
    grid: |
      └   ┐   ─<  ─   ─   ─>  ─   ─   ─!  ┌
      ┐*  .   └>! └>  #   ┐!  │!  #   └   ─<
      ┐v  │   │^  │v  ─>  └>  .   ┐   D<  ─
      ┌>  └   ┼   ┌>  ┐<  /   ┼   ┼   ┌>  ─
      ─   #   └   #   ┘   ┘!  ┘   \   \   ┘
      ┐   ─!  ┐!  │   /   ┼   ┼   ┌>  /   └
      S>  │^  ┘!  └   ┘<  ─!  #   │v* ┌   └

  - title: Refinery
    tip: The shortest route is not always the one with the fewest moves.
    grid: |
      ┐<  └>  ┘<  ─   └^  ┐   ┐v  #   ┌*  ┌v
      ┘   /   \   ┘^  │^  ┘   \   ┌   ┐   ┌
      ┼   ┐<  ┼   .   \   ┐   ┘^  ┌   └   │
      S>  ┘   └!  \!  ┌v  ─   └   ─   ┐   D^
      │   ─>  └   │!  │v  └>! ┘<  ─   ┌!  ┐<!
      └   ┼!  ─>! ┌v  └!  ┐   │v  └!  .   │!
      └^! └^  \*  ┌   ┘   ─   ┌   ─   ─!  ┌

  - title: The main line
    tip: Every kind of piece is here. Take your time.
    grid: |
      ┌>  \   ┐   ┌   #   ─>  ┌v! ┘^  ┼   ┌   └>*
      S>  ─   ┘<  ┼   ─   ┘<  ┼   ┼   ┐   │v* │
      ┐<  ─<  ┘<  #   #   ┐   ┼   \!  ┘<  ┘   │v!
      .   ┐   ┘   .   \   ┘   ┘^  /   │   ┘   ┌!
      #   └   ┌v  ─   ┘^  ─>  ─   └^  ┘<  /!  ┘
      ┌>  └*  ┌   ┌   └   │   │   ─   /   ┼   └
      └^  │   ┼   .   ┐v! #   ┐   └^  ┼   ┼   └^
      ┐   ─   ┐   #   └!  ─<  ─   ┘!  D^  └!  ┐
