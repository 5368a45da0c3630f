"""The routes for rulesets, odds, simulations and studies."""
