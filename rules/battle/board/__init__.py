"""What the board holds besides its units and clock. Each is a stored format."""
