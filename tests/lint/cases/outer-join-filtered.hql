SELECT 1 FROM customers c LEFT JOIN sales s ON s.id = c.id WHERE s.id IS NOT NULL AND NOT (s.price <=> 1);
SELECT 1 FROM customers c LEFT JOIN sales s ON s.id = c.id WHERE s.price > 1 OR c.id = 1;
SELECT 1 FROM customers c LEFT JOIN sales s ON s.id = c.id WHERE s.price > 1 OR substr(s.day, 1, 4) = '${year}'; -- finding
SELECT 1 FROM customers c FULL JOIN sales s ON s.id = c.id WHERE c.city NOT IN ('a'); -- finding
SELECT 1 FROM customers c LEFT JOIN (SELECT id, nvl(price, 0) AS p FROM sales) s ON s.id = c.id JOIN clicks k ON k.at_ms = c.id WHERE p BETWEEN 1 AND 2; -- finding
SELECT 1 FROM customers c LEFT JOIN sales s ON s.id = c.id WHERE concat_ws('', s.day) = '' AND my_udf(s.id) = 1;
FROM customers c LEFT JOIN sales s ON s.id = c.id INSERT INTO customers SELECT c.*
INSERT INTO clicks SELECT name, city, c.id WHERE s.price > 0; -- finding
