"""What pages and API routes share: who is calling, the status of each refusal, and files to download."""
