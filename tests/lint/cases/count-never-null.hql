SELECT count(city IS NULL) FROM customers; -- finding
SELECT count(DISTINCT if(id > 1, name, '')) FROM customers; -- finding
SELECT count(CASE city WHEN 'a' THEN 1 ELSE 0 END) OVER () FROM customers; -- finding
SELECT count(DISTINCT if(id > 1, 'a', 'b')), count(if(id > 1, NULL, 0)), count(id > 1 OR NULL), count(if(id > 1, 1, id)) FROM customers;
