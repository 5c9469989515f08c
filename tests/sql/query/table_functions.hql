SET hive.cli.errors.ignore=true;
CREATE TABLE t (g INT, day INT, delay INT);
INSERT INTO t VALUES (1, 3, 40), (1, 1, 20), (1, 2, 30), (1, 4, 0), (2, 1, 50);
SELECT g, e.x FROM t LATERAL VIEW OUTER explode(if(g = 1, array(7), NULL)) e AS x
WHERE day = 1 ORDER BY g;
SELECT explode(collect_set(g)) AS g FROM t ORDER BY g;
SELECT posexplode(array('a')) AS (i, v);
SELECT TRANSFORM (g, delay) USING 'cat' AS (g INT, d INT) FROM t WHERE g = 2;
SELECT count(*) FROM noop(ON t PARTITION BY g ORDER BY day) n WHERE n.g = 1;
SELECT day, days, last_delay
FROM matchpath(ON t PARTITION BY g ORDER BY day
  arg1('LATE.LATE+'), arg2('LATE'), arg3(delay > 15),
  arg4('day, size(tpath) AS days, tpath[size(tpath) - 1].delay AS last_delay'))
ORDER BY day;
SELECT explode(array(1)) AS (a, b);
SELECT 1 + explode(array(1));
SELECT x FROM t, LATERAL TABLE (VALUES (g), (delay)) AS l (x) WHERE g = 2 ORDER BY x;
