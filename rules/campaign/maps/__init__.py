"""The map: where territories lie, what they give, and who may attack them."""
