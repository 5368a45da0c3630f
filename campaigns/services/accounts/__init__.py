"""What can be done with accounts, tokens and invitations."""
