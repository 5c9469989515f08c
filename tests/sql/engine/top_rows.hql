-- Under a LIMIT, the scan drops the rows and row groups that sort too late.
CREATE TABLE n STORED AS PARQUET AS
SELECT i, if(i % 200000 = 77, NULL, i div 10) AS tens, concat('a long remark ', i % 250000) AS remark,
       i * 7919 % 1000003 / 4 AS score
FROM (SELECT a.i * 1000 + b.i AS i
      FROM (SELECT posexplode(split(space(599), ' ')) AS (i, s)) a
      CROSS JOIN (SELECT posexplode(split(space(999), ' ')) AS (i, s)) b) t
ORDER BY i;

SELECT i FROM n ORDER BY i DESC LIMIT 2;
SELECT i FROM n WHERE i % 100000 = 5 OR i < 3000 ORDER BY i DESC LIMIT 5, 2;
-- Ties at the cut-off are told apart by the next key.
SELECT i FROM n ORDER BY tens DESC, i LIMIT 11, 2;
-- NULLs lie in row groups whose values are all too late.
SELECT i FROM n ORDER BY tens, i DESC LIMIT 4;
SELECT i FROM n ORDER BY tens DESC NULLS FIRST, i LIMIT 4;
SELECT i FROM n ORDER BY tens NULLS LAST, i DESC LIMIT 1;
SELECT i FROM n ORDER BY remark DESC, i LIMIT 4;
SELECT i FROM n ORDER BY score DESC LIMIT 2;
-- A computed key says nothing of the column that it comes from.
SELECT i FROM (SELECT -i AS i FROM n) t ORDER BY i LIMIT 1;
