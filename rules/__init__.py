"""The game of Fluffhammer 40k. The caller brings the dice and does all the storing."""
