"""Studies: questions about many attacks at once, each answered as a list of figures."""
