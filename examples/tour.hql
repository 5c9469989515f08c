-- A tour of hqlc. From the project's folder: ./dev run -f examples/tour.hql
DROP DATABASE IF EXISTS tour CASCADE;
CREATE DATABASE tour;
USE tour;
SET hive.cli.print.header=true;
SET hive.resultset.use.unique.column.names=false;

-- Two CSV files become text tables.
CREATE TABLE shops (id INT, name STRING, city STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
LOAD DATA LOCAL INPATH 'examples/data/shops.csv' INTO TABLE shops;

CREATE TABLE raw_orders (id INT, shop_id INT, item STRING, amount DECIMAL(10,2), dt STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
LOAD DATA LOCAL INPATH 'examples/data/orders.csv' INTO TABLE raw_orders;

-- One Parquet folder a day appears under warehouse/tour.db/orders.
CREATE TABLE orders (id INT, shop_id INT, item STRING, amount DECIMAL(10,2))
PARTITIONED BY (dt STRING) STORED AS PARQUET;
SET hive.exec.dynamic.partition.mode=nonstrict;
INSERT OVERWRITE TABLE orders PARTITION (dt) SELECT id, shop_id, item, amount, dt FROM raw_orders;
SHOW PARTITIONS orders;

-- Hive would run this without a word. hqlc says what the copy loses.
CREATE TABLE orders_copy STORED AS PARQUET AS SELECT id, amount, dt FROM orders WHERE dt >= '2024-05-01';

-- The plan, and then the answer from the native code made for it.
CREATE VIEW ranking AS
SELECT s.city, s.name, sum(o.amount) AS sales,
       rank() OVER (PARTITION BY s.city ORDER BY sum(o.amount) DESC) AS place
FROM shops s
JOIN orders o ON o.shop_id = s.id
WHERE o.dt >= '2024-05-02'
GROUP BY s.city, s.name;

EXPLAIN SELECT * FROM ranking ORDER BY city, place;
SELECT * FROM ranking ORDER BY city, place;
