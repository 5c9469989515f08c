CREATE TABLE keyed (k BIGINT NOT NULL);
SELECT 1 FROM customers c WHERE c.id NOT IN (SELECT k FROM keyed);
SELECT 1 FROM customers c WHERE c.city NOT IN (SELECT day FROM sales);
SELECT 1 FROM customers c WHERE c.id NOT IN (SELECT nvl(id, 0) FROM sales);
SELECT 1 FROM customers c WHERE c.id NOT IN (SELECT x FROM (SELECT id AS x FROM sales WHERE id > 0) s GROUP BY x);
SELECT 1 FROM customers c WHERE c.id NOT IN (SELECT s.id FROM sales s JOIN keyed ON k = s.id);
SELECT 1 FROM customers c WHERE c.id NOT IN (SELECT id FROM other.t);
SELECT 1 FROM customers c WHERE NOT (c.id IN (SELECT k FROM sales s LEFT JOIN keyed ON k = s.id)); -- finding
SELECT 1 FROM customers c WHERE c.id NOT IN (SELECT id FROM sales WHERE id > 0 OR price > 0); -- finding
SELECT 1 FROM customers c WHERE c.id NOT IN (SELECT k FROM keyed UNION ALL SELECT id FROM sales); -- finding
