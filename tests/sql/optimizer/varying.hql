CREATE TABLE numbers AS SELECT posexplode(split(space(999), ' ')) AS (n, blank);
CREATE TABLE low (n INT);
CREATE TABLE high (n INT);

-- Every branch sees the same random numbers, so each row lands in exactly one table.
FROM (SELECT n, rand() AS r FROM numbers) s
INSERT INTO low SELECT n WHERE r < 0.5
INSERT INTO high SELECT n WHERE r >= 0.5;
SELECT count(*), count(DISTINCT n) FROM (SELECT n FROM low UNION ALL SELECT n FROM high) both_halves;

-- The test and the result see the same number.
SELECT count(*) FROM (SELECT rand() AS r FROM numbers) s WHERE r < 0.5 AND NOT (r + 0 < 0.5);

-- The outer rows that a subquery is run for are the rows that it is joined to.
SELECT count(*) FROM (SELECT rand() AS r FROM numbers LIMIT 20) s
WHERE (SELECT count(*) FROM numbers WHERE n > r + 998) <> 1;
