-- Joins on an OR of equalities run as one hash join for each alternative, even on tiny tables.
SET hqlc.morsel.small=true;
CREATE TABLE a (id INT, x INT, y STRING);
CREATE TABLE b (id INT, x INT, y STRING);
INSERT INTO a VALUES (1, 1, 'p'), (2, NULL, 'q'), (3, 3, NULL), (4, NULL, NULL);
INSERT INTO b VALUES (10, 1, 'p'), (20, 1, 'q'), (30, NULL, 'q'), (40, NULL, NULL);

-- 1 and 10 match under both alternatives, 2 and 30 under the second when the first is NULL.
SELECT a.id, b.id FROM a FULL JOIN b ON a.x = b.x OR a.y = b.y ORDER BY a.id, b.id;
SELECT count(*) FROM a JOIN b ON a.x = b.x OR a.y = b.y;
SELECT count(*), count(b.id) FROM a LEFT JOIN b ON (a.x = b.x OR a.y = b.y) AND a.id * 10 < b.id;
SELECT count(*) FROM a WHERE EXISTS (SELECT 1 FROM b WHERE a.x = b.x OR a.y = b.y);
SELECT id FROM b WHERE NOT EXISTS (SELECT 1 FROM a WHERE a.x = b.x OR a.y = b.y);
SELECT sum(id) FROM a WHERE id = 4 OR EXISTS (SELECT 1 FROM b WHERE a.x = b.x OR a.y = b.y);

-- An input that is computed, and one whose rows may differ each time, are made only once.
SELECT count(*), sum(n) FROM (SELECT x, y, count(*) AS n FROM b GROUP BY x, y) g
RIGHT JOIN (SELECT * FROM a LIMIT 4) l ON l.x = g.x OR l.y = g.y;
