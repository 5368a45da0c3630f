"""One attack: planned as volleys, which the resolver rolls and the odds integrate."""
