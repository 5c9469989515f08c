-- Few distinct lists in many rows, so they are counted before they are exploded.
CREATE TABLE events STORED AS PARQUET AS
SELECT pos AS n, pos % 2 AS odd, elt(pos % 4 + 1, 'a,b', 'a,a', '') AS tags
FROM (SELECT posexplode(split(space(3999), ' '))) t;
SELECT tag, odd, count(*), min(n), avg(n) FROM events LATERAL VIEW explode(split(tags, ',')) t AS tag
WHERE tag <> 'b' GROUP BY tag, odd ORDER BY tag, odd;
SELECT count(*), count(tags) FROM events LATERAL VIEW OUTER explode(split(tags, ',')) t AS tag;
SELECT count(*), sum(n) FROM events LATERAL VIEW explode(split(tags, ',')) t AS tag WHERE tag = 'none';
