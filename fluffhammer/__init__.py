"""Wiring: settings, routes and the command line."""

__version__ = "1.1.0"
