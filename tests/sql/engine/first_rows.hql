-- A large window of which only row 1 is wanted runs as a grouping. The same test with a bound that
-- the optimizer cannot see sorts instead, and the two must agree.
CREATE TABLE n STORED AS PARQUET AS
SELECT i, if(i % 997 = 0, NULL, i % 70001) AS k, if(i % 3 = 0, NULL, i % 5) AS a,
       if(i % 7 = 0, NULL, repeat('x', i % 40)) AS s, concat('a long remark ', i) AS remark
FROM (SELECT a.i * 1000 + b.i AS i
      FROM (SELECT posexplode(split(space(299), ' ')) AS (i, s)) a
      CROSS JOIN (SELECT posexplode(split(space(999), ' ')) AS (i, s)) b) t;

CREATE VIEW numbered AS
SELECT *, row_number() OVER (PARTITION BY k ORDER BY a DESC NULLS FIRST, s NULLS LAST, i DESC) AS rn FROM n;
CREATE VIEW by_grouping AS SELECT * FROM numbered WHERE rn = 1;
CREATE TABLE by_sorting STORED AS PARQUET AS SELECT * FROM numbered WHERE rn * rn = 1;
SELECT count(*) FROM by_grouping;
SELECT count(*) FROM (SELECT * FROM by_grouping EXCEPT SELECT * FROM by_sorting) t;

-- Each row beats the one before, and its text is now longer, now shorter.
SELECT g, i, length(s), remark FROM (
  SELECT i % 3 AS g, i, s, remark, row_number() OVER (PARTITION BY i % 3 ORDER BY i DESC) AS rn FROM n) t
WHERE rn < 2 ORDER BY g;
-- The two zeros are one partition, and a row keeps its own.
SELECT z, i FROM (
  SELECT z, i, row_number() OVER (PARTITION BY z ORDER BY i) AS rn
  FROM (SELECT i, (i % 2 * 2 - 1) * 0D AS z FROM n) a) t WHERE rn = 1;
SELECT count(*) FROM (SELECT row_number() OVER (PARTITION BY a, s) AS rn FROM n) t WHERE rn = 1;

SET hqlc.morsel.small=true;
SET hqlc.spill.force=true;
SELECT count(*), min(remark), max(remark) FROM (
  SELECT remark, row_number() OVER (PARTITION BY i % 100 ORDER BY i DESC) AS rn FROM n WHERE i < 2000) t
WHERE rn = 1;
