"""What a unit is worth against a field of others, from closed-form means."""
