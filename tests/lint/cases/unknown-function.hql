CREATE TEMPORARY MACRO twice(x INT) x * 2;
SELECT TWICE(1);
DROP TEMPORARY MACRO twice;
SELECT twice(1); -- finding
SELECT x FROM customers LATERAL VIEW unnest(emails) e AS x; -- finding
