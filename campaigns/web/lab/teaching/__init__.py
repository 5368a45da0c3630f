"""Reading a special rule, and teaching it."""
