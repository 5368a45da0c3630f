"""What `serve --demo` shows."""
