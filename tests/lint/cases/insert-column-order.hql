CREATE TABLE t (name STRING, city STRING);
FROM customers INSERT INTO clicks SELECT name, city, id
INSERT INTO t SELECT CITY, customers.name; -- finding
INSERT INTO t SELECT name, name FROM customers;
INSERT INTO t SELECT upper(city), lower(name) FROM customers;
INSERT INTO t (city, name) SELECT name, city FROM customers; -- finding
INSERT INTO t SELECT * FROM (SELECT city, name FROM customers) c; -- finding
