CREATE TABLE sales (id BIGINT, shop INT, buyer INT, item INT, amount DECIMAL(9,2), note STRING)
PARTITIONED BY (dt STRING)
TBLPROPERTIES ('rows' = '10000000', 'id' = '10000000', 'shop' = '100,1,100', 'buyer' = '200000',
  'item' = '20000', 'amount' = '10000,0,100', 'dt' = '1000');
CREATE TABLE shops (id INT, region INT, city STRING)
TBLPROPERTIES ('rows' = '100', 'id' = '100,1,100', 'region' = '10', 'city' = '50');
CREATE TABLE regions (id INT, name STRING)
TBLPROPERTIES ('rows' = '10', 'id' = '10', 'name' = '10');
CREATE TABLE buyers (id INT, name STRING, age INT)
TBLPROPERTIES ('rows' = '300000', 'id' = '300000', 'name' = '300000', 'age' = '80,10,89');
CREATE TABLE items (id INT, brand INT)
TBLPROPERTIES ('rows' = '20000', 'id' = '20000', 'brand' = '1000');
CREATE TABLE t (a INT, b INT) TBLPROPERTIES ('rows' = '1000', 'a' = '1000', 'b' = '1000');
CREATE TABLE u (x INT, y INT) TBLPROPERTIES ('rows' = '100', 'x' = '100', 'y' = '100');
CREATE TABLE visits (who STRUCT<age:INT,home:STRUCT<city:STRING>>) TBLPROPERTIES ('rows' = '1000');
