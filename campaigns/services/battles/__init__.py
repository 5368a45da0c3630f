"""What can be done with battles."""
