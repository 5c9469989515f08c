SELECT max(count(*)) FROM customers; -- finding
SELECT name FROM customers WHERE rank() OVER (ORDER BY id) = 1; -- finding
SET hive.groupby.position.alias=true;
SELECT city, count(*) FROM customers GROUP BY 1;
SELECT a, substr(b) FROM other.t GROUP BY ${keys};
