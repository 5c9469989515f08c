SET hivevar:nothing=null;
SELECT 1 FROM customers WHERE ${nothing} < id; -- finding
SELECT if(city <> CAST(NULL AS STRING), 1, 0) FROM customers; -- finding
DELETE FROM other.t WHERE x = NULL; -- finding
UPDATE other.t SET x = NULL WHERE y IS NULL;
SELECT nullif(city, NULL) FROM customers;
