"""The Django app: accounts, armies, battles and campaigns."""
