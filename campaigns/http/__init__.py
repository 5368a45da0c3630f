"""What pages and API routes share: who is calling, how often they may, and files to download."""
