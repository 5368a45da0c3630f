"""What is worked out from a battle's log: expected losses, reports, re-pricing and dice counts."""
