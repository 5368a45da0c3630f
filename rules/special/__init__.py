"""Special rules: their shape, and the built-in ones."""
