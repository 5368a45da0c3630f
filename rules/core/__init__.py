"""The game's nouns and numbers: dice, the clock, profiles, effects and the ruleset."""
