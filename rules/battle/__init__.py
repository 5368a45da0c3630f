"""A battle: `decide` runs the rules and gives events; `evolve` folds events into state and runs none."""
