SELECT name FROM customers;
UNION ALL SELECT city FROM customers; -- finding
FROM customers SELECT name;
order by name; -- finding
