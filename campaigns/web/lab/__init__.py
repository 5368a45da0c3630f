"""The pages for rulesets, odds, simulations and studies."""
