SELECT 1 FROM customers c RIGHT JOIN (SELECT id, day AS d FROM sales) s ON s.id = c.id AND s.d IN ('1', '2'); -- finding
SELECT 1 FROM sales s LEFT JOIN customers c ON s.id = c.id AND s.day = '1' WHERE '1' = s.day;
SELECT 1 FROM sales s LEFT JOIN customers c ON s.day = c.city;
SELECT 1 FROM sales s LEFT SEMI JOIN customers c ON s.id = c.id AND s.day = '1';
