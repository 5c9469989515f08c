SELECT id FROM sales ORDER BY day, nvl(price, 0) LIMIT 1;
SELECT id, price FROM sales ORDER BY 2 LIMIT 1; -- finding
SELECT rank() OVER w FROM sales WINDOW w AS (ORDER BY price); -- finding
SELECT rank() OVER (ORDER BY price NULLS FIRST),
  row_number() OVER (ORDER BY price) FROM sales; -- finding
SELECT day FROM customers c LEFT JOIN sales s ON s.id = c.id ORDER BY day LIMIT 1; -- finding
SELECT x FROM other.t ORDER BY x LIMIT 1;
