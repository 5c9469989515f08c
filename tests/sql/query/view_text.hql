CREATE TABLE t (a INT, b STRING);
CREATE VIEW v AS SELECT *, cast(a AS STRING) AS `c` FROM t x JOIN t y USING (a, b) ORDER BY a LIMIT 3;
SHOW CREATE TABLE v;
SET hive.cli.print.header=true;
SELECT cast(a AS STRING), upper(b) FROM t;
SELECT * FROM (SELECT * FROM t x JOIN t y ON x.a = y.a) q;
SET hive.autogen.columnalias.prefix.label=col;
SET hive.autogen.columnalias.prefix.includefuncname=true;
SELECT a + 1, upper(t.b) FROM t;
