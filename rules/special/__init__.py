"""Special rules: the built-in ones, finding one by name, and their effects on a model."""
