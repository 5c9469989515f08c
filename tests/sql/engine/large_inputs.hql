-- Enough rows for parallel morsels, the optimising tier and partitioned operators.
CREATE TABLE n STORED AS PARQUET AS
SELECT a.i * 1000 + b.i AS i
FROM (SELECT posexplode(split(space(499), ' ')) AS (i, s)) a
CROSS JOIN (SELECT posexplode(split(space(999), ' ')) AS (i, s)) b;

SELECT count(*), sum(i), min(i), max(i) FROM n;
-- NULLs first appear long after the code was compiled for none.
SELECT count(j), sum(j) FROM (SELECT if(i >= 400000, NULL, i) AS j FROM n ORDER BY j DESC LIMIT 500000) t;
SELECT count(*), min(c), max(c) FROM (SELECT concat('a long prefix ', i % 125000), count(*) AS c FROM n GROUP BY concat('a long prefix ', i % 125000)) t;
-- Dense keys, sparse keys, and text keys.
SELECT count(*) FROM n a JOIN n b ON a.i = b.i + 100000;
SELECT count(*) FROM n a JOIN n b ON a.i * 1000000007L = b.i * 2000000014L;
SELECT count(*), count(a.i), count(b.i) FROM n a FULL JOIN n b ON cast(a.i AS STRING) = cast(b.i + 499990 AS STRING);
SELECT i FROM n ORDER BY i % 3, -i LIMIT 300000, 2;
SELECT sum(r), max(s) FROM (
  SELECT row_number() OVER (PARTITION BY i % 1000 ORDER BY i) AS r,
         sum(i) OVER (PARTITION BY i % 1000 ORDER BY i ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS s
  FROM n) t;
SELECT count(*), min(size(l)), max(l[0]) FROM (SELECT collect_list(i) AS l FROM (SELECT i FROM n ORDER BY i LIMIT 500000) s GROUP BY i % 5000) t;

SET hqlc.spill.force=true;
SELECT count(*), sum(a.i) FROM (SELECT i FROM n WHERE i < 3000) a LEFT JOIN (SELECT i FROM n WHERE i < 1000) b ON a.i = b.i * 2 WHERE b.i IS NULL;
SELECT i FROM n WHERE i < 20000 ORDER BY concat('a long prefix ', i) DESC LIMIT 11111, 1;

SET hqlc.spill.force=false;
-- The second window finds its partitions already whole.
SELECT max(s), sum(s) FROM (
  SELECT sum(gap) OVER (PARTITION BY k ORDER BY i DESC ROWS UNBOUNDED PRECEDING) AS s
  FROM (SELECT k, i, i - lag(i, 1, i) OVER (PARTITION BY k ORDER BY i) AS gap FROM (SELECT i, i % 1000 AS k FROM n) a) b) c;
-- So does a grouping, which passes its groups on after each part.
SELECT count(*), min(c), max(c) FROM (
  SELECT count(*) AS c FROM (SELECT k, row_number() OVER (PARTITION BY k ORDER BY i) AS r FROM (SELECT i, i % 1000 AS k FROM n) a) b
  GROUP BY k, r div 3) c;
-- Ties with the last row that is wanted stay.
SELECT count(*), max(r) FROM (SELECT rank() OVER (PARTITION BY i % 1000 ORDER BY i div 4000) AS r FROM n) t WHERE r <= 6;
-- A part that is too large to sort in place.
SELECT sum(gap) FROM (SELECT i - lag(i) OVER (PARTITION BY i < 0 ORDER BY i) AS gap FROM n) t;

-- Days that the input has passed are flushed, and one of them comes back.
SET hive.exec.dynamic.partition.mode=nonstrict;
CREATE TABLE days (i INT) PARTITIONED BY (d INT) STORED AS PARQUET;
INSERT INTO days PARTITION (d) SELECT i, i div 50000 % 9 FROM (SELECT i FROM n ORDER BY i LIMIT 500000) t;
SELECT d, count(*), sum(i) FROM days WHERE d < 2 GROUP BY d ORDER BY d;
