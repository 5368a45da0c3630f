"""Campaigns. Each module is one area; all of them find a campaign through `access.get`."""
