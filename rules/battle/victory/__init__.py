"""A mission's victory points and its length. None of it does anything in a battle with no mission."""
