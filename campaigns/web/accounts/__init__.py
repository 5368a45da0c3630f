"""The pages for accounts, tokens and invitations."""
