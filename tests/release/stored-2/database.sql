CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    host TEXT NOT NULL,
    root TEXT NOT NULL,
    updated REAL NOT NULL
);
CREATE TABLE chat_events (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    at REAL NOT NULL,
    draft INTEGER NOT NULL,
    words TEXT NOT NULL,
    event BLOB NOT NULL
);
CREATE INDEX chat_events_by_chat ON chat_events (chat, draft);
CREATE TABLE checkpoint_steps (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL,
    checkpoint TEXT NOT NULL,
    at REAL NOT NULL,
    kind TEXT NOT NULL,
    path TEXT NOT NULL,
    target TEXT NOT NULL,
    before BLOB,
    after BLOB
, before_mode INTEGER NOT NULL DEFAULT 0, after_mode INTEGER NOT NULL DEFAULT 0, certain INTEGER NOT NULL DEFAULT 1, calls TEXT NOT NULL DEFAULT '[]', state TEXT NOT NULL DEFAULT 'undoable');
CREATE INDEX checkpoint_steps_by_chat ON checkpoint_steps (chat);
CREATE TABLE allow_rules (
    host TEXT NOT NULL,
    root TEXT NOT NULL,
    prefix TEXT NOT NULL,
    PRIMARY KEY (host, root, prefix)
);
CREATE TABLE commands (
    id INTEGER PRIMARY KEY,
    host TEXT NOT NULL,
    command TEXT NOT NULL,
    folder TEXT NOT NULL,
    searchable TEXT NOT NULL,  -- both, case-folded; SQLite folds only ASCII
    exit_code INTEGER,
    started_at REAL NOT NULL,
    duration REAL NOT NULL,
    UNIQUE (host, folder, command)
);
CREATE TABLE mcp_audit (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    client TEXT NOT NULL,
    host TEXT NOT NULL,
    root TEXT NOT NULL,
    tool TEXT NOT NULL,
    detail TEXT NOT NULL,
    outcome TEXT NOT NULL,  -- "started" until the call ends
    asked TEXT NOT NULL  -- who was asked: "window", "client" or ""
);
CREATE TABLE trusted_mcp_files (
    host TEXT NOT NULL,
    root TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (host, root)
);
CREATE TABLE team_changes (
    id INTEGER PRIMARY KEY,
    chat TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    run TEXT NOT NULL,
    task TEXT NOT NULL,
    path TEXT NOT NULL,
    before BLOB,
    after BLOB,
    executable INTEGER NOT NULL
);
CREATE INDEX team_changes_by_run ON team_changes (run, task);
CREATE TABLE team_folders (
    run TEXT PRIMARY KEY,
    path TEXT NOT NULL
);
CREATE VIRTUAL TABLE lessons USING fts5 (
    problem, environment, fix, checks, root UNINDEXED, at UNINDEXED, tokenize = 'porter unicode61'
);
CREATE TABLE trusted_folders (
    host TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (host, path)
);
CREATE TABLE layout (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    windows TEXT NOT NULL
);
CREATE TABLE pane_states (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL
);
INSERT INTO chats VALUES ('35eee07e03d97651', 'make a script', 'local', '{HOME}/project', 1798578948.7092762);
INSERT INTO chat_events VALUES (1, '35eee07e03d97651', 1798578947.5196278, 0, 'make a script', CAST('{"type":"user_message","turn":1,"text":"make a script","attachments":[],"context":[]}' AS BLOB));
INSERT INTO chat_events VALUES (3, '35eee07e03d97651', 1798578947.6962576, 0, '', CAST('{"type":"step_started","step":1,"model":"openai-compatible/scripted"}' AS BLOB));
INSERT INTO chat_events VALUES (4, '35eee07e03d97651', 1798578948.5260139, 0, '', CAST('{"type":"assistant_message","text":"","reasoning":"","calls":[{"id":"call_1_0","name":"run_command","arguments":"{\"command\": \"echo ''echo hi'' > run.sh; chmod +x run.sh\"}"}],"replay":{}}' AS BLOB));
INSERT INTO chat_events VALUES (5, '35eee07e03d97651', 1798578948.5263844, 0, '', CAST('{"type":"usage","input_tokens":100,"output_tokens":4,"cached_tokens":0,"cost":null,"context_window":128000}' AS BLOB));
INSERT INTO chat_events VALUES (6, '35eee07e03d97651', 1798578948.5267353, 0, '', CAST('{"type":"tool_started","call_id":"call_1_0","name":"run_command","summary":"echo ''echo hi'' > run.sh; chmod +x run.sh","arguments":"{\"command\": \"echo ''echo hi'' > run.sh; chmod +x run.sh\"}"}' AS BLOB));
INSERT INTO chat_events VALUES (7, '35eee07e03d97651', 1798578948.6399405, 0, '', CAST('{"type":"files_changed","paths":["{HOME}/project/run.sh"],"checkpoint":"7849afe388d5f97d","calls":[]}' AS BLOB));
INSERT INTO chat_events VALUES (8, '35eee07e03d97651', 1798578948.6511624, 0, '', CAST('{"type":"tool_finished","call_id":"call_1_0","status":"ok","output":"(no output)\n[Exit code 0]","images":[],"timed_out":false,"exit_code":0}' AS BLOB));
INSERT INTO chat_events VALUES (9, '35eee07e03d97651', 1798578948.6522071, 0, '', CAST('{"type":"step_started","step":2,"model":"openai-compatible/scripted"}' AS BLOB));
INSERT INTO chat_events VALUES (10, '35eee07e03d97651', 1798578948.6788886, 0, '', CAST('{"type":"assistant_message","text":"","reasoning":"","calls":[],"replay":{}}' AS BLOB));
INSERT INTO chat_events VALUES (11, '35eee07e03d97651', 1798578948.6792514, 0, '', CAST('{"type":"usage","input_tokens":100,"output_tokens":1,"cached_tokens":0,"cost":null,"context_window":128000}' AS BLOB));
INSERT INTO chat_events VALUES (12, '35eee07e03d97651', 1798578948.6794457, 0, '', CAST('{"type":"notice","text":"The model''s answer was empty. Asking it to go on.","retry":false}' AS BLOB));
INSERT INTO chat_events VALUES (13, '35eee07e03d97651', 1798578948.6795893, 0, '', CAST('{"type":"nudged","text":"Your answer was empty. Call a tool, or say briefly what you did or what stops you."}' AS BLOB));
INSERT INTO chat_events VALUES (14, '35eee07e03d97651', 1798578948.68091, 0, '', CAST('{"type":"step_started","step":3,"model":"openai-compatible/scripted"}' AS BLOB));
INSERT INTO chat_events VALUES (15, '35eee07e03d97651', 1798578948.7077332, 0, 'i wrote run.sh.', CAST('{"type":"assistant_message","text":"I wrote run.sh.","reasoning":"","calls":[],"replay":{}}' AS BLOB));
INSERT INTO chat_events VALUES (16, '35eee07e03d97651', 1798578948.7080102, 0, '', CAST('{"type":"usage","input_tokens":100,"output_tokens":4,"cached_tokens":0,"cost":null,"context_window":128000}' AS BLOB));
INSERT INTO chat_events VALUES (17, '35eee07e03d97651', 1798578948.708221, 0, '', CAST('{"type":"turn_ended","reason":"done","message":""}' AS BLOB));
INSERT INTO chat_events VALUES (18, '35eee07e03d97651', 1798578948.7092762, 0, '', CAST('{"type":"undone","restored":["{HOME}/project/run.sh"],"kept":[],"copies":[],"declined":[],"redo":false}' AS BLOB));
INSERT INTO checkpoint_steps VALUES (1, '35eee07e03d97651', '7849afe388d5f97d', 1798578948.6396437, 'write', '{HOME}/project/run.sh', '', NULL, CAST('echo hi
' AS BLOB), 0, 33261, 1, '[]', 'spent');
INSERT INTO checkpoint_steps VALUES (2, '35eee07e03d97651', 'b5721ab072dbcf6c', 1798578948.708833, 'write', '{HOME}/project/run.sh', '', CAST('echo hi
' AS BLOB), NULL, 33261, 0, 1, '[]', 'redoable');
PRAGMA user_version = 2;
