"""Posting to Discord, Slack and their like, with no Django."""
