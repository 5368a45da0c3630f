"""The army builder, and the review of an import."""
