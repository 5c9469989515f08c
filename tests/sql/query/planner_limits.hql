SET hive.cli.errors.ignore=true;
CREATE TABLE t (k INT, v INT);
INSERT INTO t VALUES (1, 10), (2, 20);
-- Each of these clauses turns Calcite off, and the older planner lacks the other form.
SELECT x FROM t LATERAL VIEW explode(array(v)) e AS x WHERE k = (SELECT max(k) FROM t);
SELECT (SELECT max(k) FROM t) FROM t DISTRIBUTE BY 1;
SELECT k FROM t WHERE k IN (SELECT 1 FROM t) OR v = 20 SORT BY k;
SELECT k FROM t WHERE k IN (SELECT 1 FROM t) AND v IN (SELECT v FROM t) CLUSTER BY k;
SELECT k FROM t TABLESAMPLE (1 ROWS) WHERE EXISTS (SELECT 1 FROM t u);
WITH s AS (SELECT k FROM t SORT BY k) SELECT k FROM s INTERSECT SELECT 1;
SELECT x FROM t LATERAL VIEW explode(array(v)) e AS x ORDER BY k;
-- Both planners take these.
SELECT x FROM t LATERAL VIEW explode(array(v)) e AS x WHERE v > 0 AND k NOT IN (SELECT 1 FROM t);
SELECT k FROM t WHERE NOT EXISTS (SELECT 1 FROM t u WHERE u.k = t.k + 1) SORT BY k;
SELECT a FROM t LATERAL VIEW inline(array(struct(v))) e AS a WHERE k = (SELECT min(k) FROM t);
SET hive.cbo.enable=false;
SELECT k FROM t WHERE k = (SELECT max(k) FROM t);
RESET hive.cbo.enable;
SELECT k, sum(k) FROM t GROUP BY k WITH ROLLUP;
SELECT k, sum(k + 0) FROM t GROUP BY k WITH ROLLUP ORDER BY k;
SET hive.map.aggr=false;
SELECT k FROM t GROUP BY k WITH CUBE;
SELECT /*+ BROADCAST(t) */ k FROM t;
SELECT /*+ MAPJOIN(t) */ max(k) FROM t;
SET hqlc.strict.planner=false;
SELECT x FROM t LATERAL VIEW explode(array(v)) e AS x WHERE k = (SELECT max(k) FROM t);
