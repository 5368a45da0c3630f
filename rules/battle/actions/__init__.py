"""How each action is played. Every one checks the rules before it rolls."""
