"""The pages for battles: the lobby, the table, the log and the report."""
