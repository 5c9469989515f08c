CREATE TABLE t (a INT, b STRING, s STRUCT<x:INT, y:STRING>);
INSERT INTO t SELECT 1, 'one', named_struct('x', 10, 'y', 'p');
INSERT INTO t SELECT 2, 'two', named_struct('x', 20, 'y', 'q');
SELECT T.A, s.x, t.s.Y FROM t WHERE B = 'one';
SELECT q.`_c1` FROM (SELECT a, a + 5 FROM t) q ORDER BY 1 DESC;
-- In ORDER BY, an output hides the input of the same name.
SELECT -a AS a FROM t ORDER BY a;
SELECT b FROM t ORDER BY s.x DESC LIMIT 1, 5;
SET hive.cli.print.header=true;
SELECT q.*, a + 1, a AS Renamed FROM (SELECT a FROM t WHERE a = 1) q;
SET hive.cli.print.header=false;
SET hive.support.quoted.identifiers=none;
SELECT `(s)?+.+` FROM t WHERE a = 2;
