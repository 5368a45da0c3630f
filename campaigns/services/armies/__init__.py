"""What can be done with armies and the armoury."""
