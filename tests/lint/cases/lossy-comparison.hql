SELECT 1 FROM customers WHERE name IN ('a', id); -- finding
SELECT 1 FROM customers WHERE id <=> CAST(name AS DOUBLE); -- finding
SELECT 1 FROM customers WHERE id = '${id}' OR name = 7100000000000000001 OR id > name;
SELECT 1 FROM customers c JOIN other.t ON c.id = t.id;
