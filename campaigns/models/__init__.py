"""The tables. Every module here is imported, so that Django sees its models."""

from campaigns.discovery import modules_of

from .account import User

__all__ = ["User"]

modules_of(__name__)
