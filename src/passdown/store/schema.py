"""The store's tables. Like every query, they use nothing that the oldest SQLite under Python 3.11 (3.7.15) lacks."""

# One entry takes the schema from the version of its index to the next. Released entries never change.
# They only add tables, so a reader can stand empty ones in for those that an older file lacks.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE handoffs (
            id TEXT NOT NULL, path BLOB NOT NULL, session_id TEXT NOT NULL, facts TEXT NOT NULL, text TEXT NOT NULL,
            PRIMARY KEY (id, path))""",
        "CREATE TABLE forgotten (kind TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (kind, id))",
        """CREATE TABLE pins (
            id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, scope TEXT NOT NULL, owner TEXT NOT NULL,
            created REAL NOT NULL, UNIQUE (scope, owner, text))""",
        "CREATE TABLE choices (session_id TEXT PRIMARY KEY, epoch TEXT NOT NULL, choices TEXT NOT NULL)",
        """CREATE TABLE supplied (
            session_id TEXT NOT NULL, offset INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (session_id, offset))""",
        "CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ),
    (
        """CREATE TABLE given (
            session_id TEXT NOT NULL, offset INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (session_id, offset))""",
        "CREATE TABLE dropped_rules (session_id TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (session_id, key))",
        """CREATE TABLE carried (
            session_id TEXT PRIMARY KEY, path BLOB NOT NULL, text TEXT NOT NULL, items TEXT NOT NULL,
            created REAL NOT NULL)""",
        """CREATE TABLE inherited (
            session_id TEXT PRIMARY KEY, origin TEXT NOT NULL, path BLOB NOT NULL, text TEXT NOT NULL,
            items TEXT NOT NULL)""",
        # The handoffs that a hook archived before their record was written.
        "CREATE TABLE early (id TEXT PRIMARY KEY, session_id TEXT NOT NULL, offset INTEGER NOT NULL)",
        # So that forgetting a project finds a session whose transcript is gone.
        "CREATE TABLE projects (session_id TEXT NOT NULL, project TEXT NOT NULL, PRIMARY KEY (session_id, project))",
        # The projects directories that have been Claude Code's own, so that the archive can follow a move.
        "CREATE TABLE roots (path BLOB PRIMARY KEY)",
    ),
)
# Each has a `session_id`.
SESSION_TABLES = (
    "handoffs",
    "early",
    "supplied",
    "given",
    "choices",
    "carried",
    "inherited",
    "dropped_rules",
    "projects",
)
