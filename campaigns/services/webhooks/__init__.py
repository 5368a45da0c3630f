"""A campaign's webhook: setting it up, and what workers post to it."""
