SELECT 1 FROM customers c, clicks k, sales s WHERE c.id = s.id AND k.at_ms + 1 <=> s.id;
SELECT 1 FROM customers c, clicks k, sales s WHERE c.id = s.id AND k.url = '${url}'; -- finding
SELECT 1 FROM customers c JOIN sales s ON c.id = s.id OR c.id = s.customer; -- finding
SELECT 1 FROM customers c LEFT JOIN sales s ON c.id < s.id; -- finding
SELECT 1 FROM customers c JOIN sales s USING (id);
WITH m AS (SELECT max(id) AS top FROM sales) SELECT 1 FROM m, customers, (SELECT 1 AS x) one;
SELECT 1 FROM customers c JOIN sales s ON ${condition};
SELECT 1 FROM other.a JOIN other.b ON x = y;
