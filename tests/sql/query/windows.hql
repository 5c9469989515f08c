SET hive.cli.errors.ignore=true;
CREATE TABLE t (g INT, n INT);
INSERT INTO t VALUES (1, 1), (1, 2), (1, 4), (2, 8);
SELECT n, sum(n) OVER w, sum(n) OVER (w ROWS 1 PRECEDING), sum(n - lag(n, 1, 0)) OVER w
FROM t WINDOW w AS (PARTITION BY g ORDER BY n) ORDER BY n;
SELECT lead(n) FROM t;
SELECT sum(n) OVER w FROM t WINDOW w AS w;
SELECT n FROM t WHERE rank() OVER (ORDER BY n) = 1;
