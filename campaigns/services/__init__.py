"""The only way in. Services check permissions, so a page and its API route cannot differ."""
