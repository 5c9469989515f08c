CREATE VIEW v AS SELECT id, day AS d FROM sales;
SELECT id FROM v WHERE d = '${day}';
SELECT id FROM v; -- finding
SELECT id FROM sales WHERE ${condition};
SELECT id FROM sales WHERE id = ${id} LIMIT 1; -- finding
SELECT id FROM sales WHERE (day = '1' AND id = 1) OR day = '2';
SELECT id FROM sales WHERE day = to_date(sold); -- finding
SELECT 1 FROM sales a JOIN sales b ON a.day = b.day WHERE a.day = '1';
SELECT 1 FROM (SELECT * FROM sales WHERE day = '1') a, sales b WHERE a.day = b.day;
SELECT 1 FROM sales a JOIN customers c ON a.day = c.city; -- finding
SELECT 1 FROM sales s LEFT JOIN customers c ON s.id = c.id AND s.day = '1'; -- finding
SELECT 1 FROM customers c LEFT JOIN sales s ON s.id = c.id AND s.day = '1';
SELECT 1 FROM (SELECT day, rank() OVER (PARTITION BY id ORDER BY price) AS r FROM sales) s WHERE day = '1'; -- finding
SELECT 1 FROM (SELECT day, rank() OVER (PARTITION BY day, id ORDER BY price) AS r FROM sales) s WHERE day = '1';
SELECT day FROM (SELECT day FROM sales UNION ALL SELECT city FROM customers) u GROUP BY day HAVING day > '1';
WITH s AS (SELECT * FROM sales) SELECT id FROM s WHERE day = '1' UNION ALL SELECT id FROM s; -- finding
SELECT 1 FROM customers c WHERE c.id IN (SELECT id FROM sales); -- finding
FROM sales INSERT INTO customers (id) SELECT id WHERE day = '1' INSERT INTO clicks (at_ms) SELECT id WHERE day = '2';
