"""The routes for accounts, tokens and invitations."""
