"""The audit of an exported log. `export.audit` is the way in."""
