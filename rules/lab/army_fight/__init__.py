"""Two whole armies fight, in many trials at once. Each unit's state in each trial is one number."""
