"""The chronicle: recaps of games, and what people post, round by round."""
