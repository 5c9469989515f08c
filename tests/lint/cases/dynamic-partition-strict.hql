SET hivevar:hive.exec.dynamic.partition.mode=nonstrict;
INSERT INTO sales PARTITION (day) SELECT * FROM sales; -- finding
SET hiveconf:hive.exec.dynamic.partition.mode=NONSTRICT;
INSERT INTO sales PARTITION (day) SELECT * FROM sales;
SET hive.exec.dynamic.partition=false;
INSERT INTO sales PARTITION (day) SELECT * FROM sales; -- finding
