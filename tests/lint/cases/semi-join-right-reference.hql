SELECT price FROM customers c LEFT SEMI JOIN sales s ON s.customer = c.id; -- finding
SELECT id FROM customers c LEFT SEMI JOIN sales s ON s.customer = c.id;
