"""A campaign: rounds, results, standings, and what armies carry from one battle to the next."""
