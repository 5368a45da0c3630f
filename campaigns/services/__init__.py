"""Pages and API routes both call these functions, which decide who may do what."""
