"""Small screens that lie over a page, to ask the person one thing."""
