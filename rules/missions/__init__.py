"""The built-in missions, and reading one from plain data. Their shape is in `core`."""
