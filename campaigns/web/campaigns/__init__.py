"""The pages for campaigns."""
