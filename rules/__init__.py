"""The game of Fluffhammer 40k. Pure: no Django, clock, I/O or global random state."""
