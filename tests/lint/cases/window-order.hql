SELECT lag(name) OVER w FROM customers WINDOW w AS (PARTITION BY city); -- finding
SELECT rank() OVER (DISTRIBUTE BY city SORT BY id), row_number() OVER () FROM customers;
SELECT last_value(name, FALSE) OVER (ORDER BY id) FROM customers; -- finding
SELECT first_value(name) OVER (PARTITION BY city ORDER BY id) FROM customers;
