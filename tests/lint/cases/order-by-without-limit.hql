CREATE VIEW v AS SELECT id FROM customers ORDER BY id; -- finding
SELECT id FROM v;
WITH c AS (SELECT id FROM customers ORDER BY id) SELECT id FROM c; -- finding
INSERT INTO other.t SELECT id FROM customers ORDER BY id; -- finding
INSERT OVERWRITE DIRECTORY '/out/a' SELECT id FROM customers ORDER BY id;
SELECT id FROM customers UNION ALL SELECT id FROM sales ORDER BY id;
EXPLAIN SELECT id FROM customers ORDER BY id;
(SELECT id FROM customers ORDER BY id);
