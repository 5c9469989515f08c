CREATE TABLE t (a INT, b INT);
CREATE TABLE u (x INT, y INT);
INSERT INTO t VALUES (1, 10), (2, 20), (3, NULL), (NULL, 40);
INSERT INTO u VALUES (1, 10), (1, 11), (2, NULL), (NULL, 40);

-- A row with no match counts 0.
SELECT a, (SELECT count(*) FROM u WHERE x = a) FROM t ORDER BY a;
SELECT a, (SELECT count(*) + 1 FROM u WHERE x < a HAVING count(*) <> 2) FROM t ORDER BY a;
-- A NULL among the values leaves NOT IN unknown, and no values make it true even for NULL.
SELECT count(*) FROM t WHERE a NOT IN (SELECT x FROM u);
SELECT a, b NOT IN (SELECT y FROM u WHERE x = a) FROM t ORDER BY a;
-- Each outer row has its own order and limit.
SELECT a, (SELECT y FROM u WHERE x <= a ORDER BY y DESC LIMIT 1) FROM t ORDER BY a;
-- The grand total of a ROLLUP exists for an outer row with no match.
SELECT a FROM t WHERE 0 IN (SELECT count(*) FROM u WHERE x = a GROUP BY y WITH ROLLUP) ORDER BY a;
