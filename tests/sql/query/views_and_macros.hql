CREATE TABLE t (a INT);
INSERT INTO t VALUES (1), (2);
CREATE VIEW v (x) AS SELECT * FROM t WHERE a > 1;
-- The view keeps the columns and the database that it was created with.
ALTER TABLE t ADD COLUMNS (b INT);
CREATE DATABASE other;
USE other;
WITH t AS (SELECT 9 AS a) SELECT * FROM default.v JOIN t;
WITH one AS (SELECT x FROM two), two AS (SELECT x FROM default.v)
SELECT x FROM one UNION ALL SELECT x + 0.5 FROM two ORDER BY x;
CREATE TEMPORARY MACRO twice(n INT) n * 2;
SELECT twice(twice(x)) FROM default.v;
-- Generated names survive the writing out of `*`.
CREATE VIEW nested (p, q, r, s) AS SELECT *, 8 FROM (SELECT *, 7 FROM default.t) i WHERE `_c1` = 7;
SELECT p, r, s FROM nested WHERE p = 1;
