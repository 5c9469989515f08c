SET hive.cli.errors.ignore=true;
CREATE TABLE t (g INT, n INT);
INSERT INTO t VALUES (1, 1), (1, 2), (2, 8), (3, NULL);
SELECT n FROM t a WHERE n = (SELECT max(n) FROM t b WHERE b.g = a.g) ORDER BY n;
SELECT count(*) FROM t WHERE g NOT IN (SELECT n FROM t);
SELECT g FROM t a GROUP BY g HAVING EXISTS (SELECT 1 FROM t b WHERE b.n = a.g) ORDER BY g;
SELECT g FROM t WHERE (SELECT min(n) FROM t) BETWEEN g AND 5;
SELECT g FROM t a WHERE EXISTS (SELECT count(*) FROM t b WHERE b.g = a.g);
SELECT g FROM t WHERE g IN (SELECT g, n FROM t);
SELECT g FROM t a WHERE g IN (SELECT a.g FROM t b);
-- Text that is no number matches nothing, and is not a NULL that would empty the result.
SELECT count(*) FROM t WHERE g NOT IN (SELECT explode(array('x', '1')));
