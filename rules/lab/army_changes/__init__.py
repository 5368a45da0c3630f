"""What Fluffhammer changes for an army: how much more each unit kills and survives, and why."""
