"""The strong built-in RISK agent."""
