CREATE TABLE t (a INT, b INT);
INSERT INTO t VALUES (1, 1), (1, 1), (1, NULL), (2, 1), (NULL, NULL);

SELECT count(DISTINCT a, b) FROM t;
SELECT count(DISTINCT a), count(DISTINCT a, b), count(*), size(collect_list(a)) FROM t;
-- Among other count(DISTINCT) calls alone, Hive counts the pairs with a NULL too.
SELECT count(DISTINCT a), count(DISTINCT a, b) FROM t;
SET hive.optimize.distinct.rewrite=false;
SELECT count(DISTINCT a), count(DISTINCT a, b) FROM t;
