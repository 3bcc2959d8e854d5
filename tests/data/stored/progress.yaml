best_points: [250, 180]
