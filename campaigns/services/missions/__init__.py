"""The missions that an account keeps, and choosing one for a battle."""
