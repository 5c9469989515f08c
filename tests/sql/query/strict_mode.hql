SET hive.cli.errors.ignore=true;
CREATE TABLE t (id BIGINT, s STRING) PARTITIONED BY (day STRING);
SELECT count(*) FROM t WHERE id = s;
SET hive.mapred.mode=strict;
SELECT count(*) FROM t;
SELECT count(*) FROM (SELECT day AS d FROM t) q WHERE d = '1';
SELECT id FROM t WHERE day = '1' ORDER BY id;
SELECT 1 FROM t a JOIN t b WHERE a.day = '1' AND b.day = '1';
-- A view is judged where it is read.
CREATE VIEW v AS SELECT * FROM t;
SELECT count(*) FROM v WHERE day = '1';
CREATE TABLE copy AS SELECT * FROM v;
