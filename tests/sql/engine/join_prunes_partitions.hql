-- The keys of a join prune the partitions of its other side, but only where that loses no row.
CREATE TABLE sales (amount INT) PARTITIONED BY (dt STRING, shop INT) STORED AS TEXTFILE;
INSERT INTO sales PARTITION (dt='2024-05-01', shop=1) SELECT explode(array(1, 2, 3, 4, 5, 6, 7, 8));
INSERT INTO sales PARTITION (dt='a day with a long name', shop=2) SELECT explode(array(10, 20, 30, 40));
INSERT INTO sales PARTITION (dt='2024-05-03', shop=3) VALUES (100);
CREATE TABLE days (dt STRING, shop BIGINT);
INSERT INTO days VALUES ('2024-05-01', 1), ('a day with a long name', 2), (NULL, NULL);
SELECT sum(amount) FROM sales s JOIN days d ON s.dt = d.dt;
SELECT sum(amount) FROM sales s JOIN days d ON s.shop = d.shop;
SELECT sum(amount) FROM sales s LEFT JOIN days d ON s.dt = d.dt;
SELECT sum(amount) FROM sales s WHERE NOT EXISTS (SELECT 1 FROM days d WHERE s.dt = d.dt);
