CREATE DATABASE IF NOT EXISTS maybe;
SELECT * FROM maybe.anything;
CREATE DATABASE mart;
USE mart;
CREATE TABLE a (x INT);
ALTER TABLE a RENAME TO b;
INSERT INTO a VALUES (1); -- finding
WITH a AS (SELECT x FROM b) SELECT x FROM a;
SELECT * FROM t_${suffix};
CREATE TABLE broken (x VARCHAR);
SELECT x FROM broken;
SELECT * FROM default.customer; -- finding
CREATE TABLE c LIKE a; -- finding
SELECT * FROM c; -- finding
CREATE VIEW v AS SELECT x FROM b;
DROP TABLE b;
SELECT x FROM v; -- finding
