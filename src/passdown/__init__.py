"""A terminal navigator for Claude Code's context compactions.

Every module in this package is internal. The public interface is the command line, its JSON, the keys, the config
file and the stored data.
"""

__version__ = "0.3.0"
