"""The event log as a format: text, hashes, dice seeds, replay, audit. No Django, so it runs anywhere."""
