WITH a AS (SELECT DISTINCT id FROM sales), b AS (SELECT id FROM a) SELECT id FROM b WHERE b.id IN (SELECT id FROM a); -- finding
WITH a AS (SELECT count(*) AS n FROM sales) FROM a INSERT INTO other.x SELECT n INSERT INTO other.y SELECT n;
SET hive.optimize.cte.materialize.threshold=3;
WITH a AS (SELECT uuid() AS u) SELECT u FROM a UNION ALL SELECT u FROM a; -- finding
