SELECT id FROM customers QUALIFY rank() OVER (ORDER BY id) = 1; -- finding
SELECT name FROM customers WHERE city = ';' /* ; */;
SELECT name FROM customers LIMIT 1 WHERE id = 1; -- finding
CREATE TABLE codes (code VARCHAR); -- finding
SELECT name，city FROM customers; -- finding
WHERE id = 1; -- finding
SELECT ${columns} FROM t_${suffix} WHERE day = '${day}' LIMIT ${n};
dfs -ls /data/*;
SELECT 1 AS 1st
