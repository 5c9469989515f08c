SELECT c.name CITY FROM (SELECT name, city FROM customers) c; -- finding
SELECT name city, count(*) FROM customers GROUP BY name, city; -- finding
SELECT name city, city town FROM customers;
SELECT upper(name) city, name name FROM customers;
SELECT c.name url FROM customers c JOIN clicks k ON c.name = k.visitor;
SELECT 'a long ' 'text';
