SELECT name, city FROM customers UNION SELECT name, city FROM customers
UNION SELECT * FROM (SELECT CITY, name FROM customers) c; -- finding
SELECT name, city FROM customers UNION ALL SELECT city, city FROM customers;
SELECT name, upper(city) FROM customers EXCEPT SELECT upper(city), lower(name) FROM customers;
SELECT name, city FROM customers INTERSECT SELECT 'x', name FROM customers; -- finding
