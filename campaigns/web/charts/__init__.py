"""Charts, as inline SVG or tables."""
