"""What can be done with rulesets, odds, simulations and studies."""
