"""Monte Carlo: firefights and melees, drawn from exact tables or played die by die."""
