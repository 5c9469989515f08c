-- The sum of group 1 needs 39 digits. Every sum that includes it is NULL, however it is planned.
CREATE TABLE t (k INT, d DECIMAL(38,0));
INSERT INTO t VALUES
  (1, 90000000000000000000000000000000000000BD), (1, 90000000000000000000000000000000000000BD), (2, 5);
SELECT k, sum(d) FROM t GROUP BY k WITH ROLLUP ORDER BY k;
SELECT count(DISTINCT k), sum(d), avg(d) FROM t;
SELECT k, count(DISTINCT d), sum(d) FROM t GROUP BY k ORDER BY k;
