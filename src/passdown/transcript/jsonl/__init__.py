"""A transcript's bytes as JSON records, also where lines are damaged or half written."""
