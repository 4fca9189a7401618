-- A store as release 0.1.0 wrote it. Every later release must open it, so this file never changes.
CREATE TABLE handoffs (
    id TEXT NOT NULL, path BLOB NOT NULL, session_id TEXT NOT NULL, facts TEXT NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (id, path));
CREATE TABLE forgotten (kind TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (kind, id));
CREATE TABLE pins (
    id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, scope TEXT NOT NULL, owner TEXT NOT NULL,
    created REAL NOT NULL, UNIQUE (scope, owner, text));
CREATE TABLE choices (session_id TEXT PRIMARY KEY, epoch TEXT NOT NULL, choices TEXT NOT NULL);
CREATE TABLE supplied (
    session_id TEXT NOT NULL, offset INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (session_id, offset));
CREATE TABLE preferences (name TEXT PRIMARY KEY, value TEXT NOT NULL);

INSERT INTO handoffs VALUES (
    'handoff-1', CAST('/nowhere/projects/-home-dev-invoices/session-1.jsonl' AS BLOB), 'session-1',
    '{"project":"/home/dev/invoices","title":"CSV exporter","line":40,"offset":9000,
      "timestamp":"2026-01-05T14:02:00.000Z","version":"2.1.358","model":"","trigger":"manual","focus":"keep tests",
      "hook_focus":"keep decisions","pre_tokens":301000,"post_tokens":9000,"subagent":false,
      "sections":[["pending","Pending Tasks"]]}',
    '7. Pending Tasks:
   - Write the tests');
INSERT INTO forgotten VALUES ('handoff', 'handoff-0'), ('session', 'session-0');
INSERT INTO pins VALUES (3, 'Never touch the migrations', 'project', '/home/dev/invoices', 1767621720.0);
INSERT INTO choices VALUES (
    'session-1', 'handoff-1', '{"ticks":{"goal":false},"heading":"On to refunds","edited":"/compact mine","from":"x"}');
INSERT INTO supplied VALUES ('session-1', 8000, 'keep decisions');
INSERT INTO preferences VALUES ('theme', 'nord');
PRAGMA user_version = 1;
