"""Units that grow: honours for their ranks, scars for being wiped out, and items bought with supply."""
