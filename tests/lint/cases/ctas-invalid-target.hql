CREATE EXTERNAL TABLE a AS SELECT NULL AS x; -- finding
CREATE TABLE b AS SELECT name, city AS NAME FROM customers; -- finding
CREATE TABLE c AS SELECT name FROM customers CLUSTER BY name;
