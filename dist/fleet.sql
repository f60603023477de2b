-- SPDX-License-Identifier: GPL-2.0-only
--
-- The tables to which "aet history push" sends a fleet's histories. Run this once, as a role
-- that may create roles:   psql -v ON_ERROR_STOP=1 -f fleet.sql DATABASE
-- The manual's fleet.md describes them.

BEGIN;

-- Roles belong to the whole server, so another database may have made them already.
DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'aet_host') THEN
        CREATE ROLE aet_host;
        CREATE ROLE aet_reader;
    END IF;
END $$;

CREATE SCHEMA aet;

CREATE TABLE aet.format (version bigint NOT NULL);
INSERT INTO aet.format VALUES (1);

CREATE TABLE aet.history (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text NOT NULL UNIQUE,
    pusher name NOT NULL DEFAULT current_user,
    host text NOT NULL DEFAULT '',
    revision bigint NOT NULL DEFAULT -1
);
CREATE INDEX ON aet.history (pusher);

CREATE TABLE aet.workload (
    history bigint REFERENCES aet.history ON DELETE CASCADE,
    number bigint,
    line text NOT NULL,
    PRIMARY KEY (history, number)
);

CREATE TABLE aet.period (
    history bigint REFERENCES aet.history ON DELETE CASCADE,
    start bigint,
    seconds bigint NOT NULL CHECK (seconds BETWEEN 1 AND 172800),
    cpus bigint NOT NULL,
    platform bigint NOT NULL,
    wall bigint NOT NULL,
    usages bytea NOT NULL,
    PRIMARY KEY (history, start)
);
-- It is packed already.
ALTER TABLE aet.period ALTER usages SET STORAGE EXTERNAL;

-- The gaps, and with the cause "recorded", the times for which there are samples.
CREATE TABLE aet.span (
    history bigint NOT NULL REFERENCES aet.history ON DELETE CASCADE,
    cause text NOT NULL,
    start bigint NOT NULL,
    finish bigint NOT NULL
);
CREATE INDEX ON aet.span (history, finish);

-- A row takes the place of all that it overlaps.
CREATE FUNCTION aet.put_row(bigint, bigint, bigint, bigint, bigint, bigint, bytea) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM aet.period WHERE history = $1 AND start > $2 - 172800 AND start < $2 + $3
        AND start + seconds > $2;
    INSERT INTO aet.period VALUES ($1, $2, $3, $4, $5, $6, $7);
END $$;

-- From the time $2 on, the spans become those of $3: "CAUSE START FINISH,...".
CREATE FUNCTION aet.put_spans(bigint, bigint, text) RETURNS void LANGUAGE sql AS $$
    UPDATE aet.span SET finish = $2 WHERE history = $1 AND start < $2 AND finish > $2;
    WITH sent AS (
        SELECT split_part(span, ' ', 1) AS cause, split_part(span, ' ', 2)::bigint AS start,
            split_part(span, ' ', 3)::bigint AS finish
        FROM unnest(string_to_array($3, ',')) AS span
    ), outdated AS (
        DELETE FROM aet.span WHERE history = $1 AND start >= $2
            AND (cause, start, finish) NOT IN (SELECT * FROM sent)
    )
    INSERT INTO aet.span SELECT $1, * FROM sent
    EXCEPT SELECT * FROM aet.span WHERE history = $1;
$$;

GRANT USAGE ON SCHEMA aet TO aet_host, aet_reader;
GRANT SELECT ON ALL TABLES IN SCHEMA aet TO aet_host, aet_reader;
GRANT INSERT (id), UPDATE (host, revision) ON aet.history TO aet_host;
GRANT INSERT ON aet.workload TO aet_host;
GRANT INSERT, DELETE ON aet.period TO aet_host;
GRANT INSERT, UPDATE, DELETE ON aet.span TO aet_host;

-- A host's role sees and writes only the histories that it has pushed.
DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['history', 'workload', 'period', 'span'] LOOP
        EXECUTE format('ALTER TABLE aet.%I ENABLE ROW LEVEL SECURITY', name);
        EXECUTE format('CREATE POLICY reader ON aet.%I FOR SELECT TO aet_reader USING (true)', name);
        EXECUTE format('CREATE POLICY host ON aet.%I TO aet_host USING (%s)', name,
            CASE name WHEN 'history' THEN 'pusher = current_user'
            ELSE 'history IN (SELECT number FROM aet.history WHERE pusher = current_user)' END);
    END LOOP;
END $$;

COMMIT;
