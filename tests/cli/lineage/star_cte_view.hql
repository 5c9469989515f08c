CREATE TABLE orders (id INT, amount DOUBLE) PARTITIONED BY (dt STRING);
CREATE VIEW big (order_id, amount, day) AS SELECT * FROM orders WHERE amount > 10;
CREATE TABLE daily AS
WITH recent AS (SELECT * FROM big WHERE day > '2024'), unused AS (SELECT id FROM orders)
SELECT day, sum(amount) AS total, count(*) AS n FROM (SELECT * FROM recent) r GROUP BY day;
