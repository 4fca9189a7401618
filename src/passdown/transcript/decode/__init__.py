"""Records as events, and whose words each one holds."""
