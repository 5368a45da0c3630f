"""Running jobs: leases on their chunks, and the workers that take them."""
