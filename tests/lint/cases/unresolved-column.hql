CREATE VIEW towns (town) AS SELECT city FROM customers;
SELECT city FROM towns; -- finding
SELECT TOWN, _c0 FROM towns, (SELECT 1) one;
SELECT named_struct('a', 1).b; -- finding
SELECT whatever FROM customers c JOIN other.t ON c.id = t.id;
SELECT c.whatever FROM customers c JOIN other.t ON c.id = t.id; -- finding
CREATE EXTERNAL TABLE e AS SELECT nmae FROM customers; -- finding
