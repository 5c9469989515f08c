-- What changed after Hive 2.3.
SELECT CAST(' 1 ' AS INT), CAST('off' AS BOOLEAN), CAST('0' AS BOOLEAN), CAST('yes' AS BOOLEAN), asin(2);
SELECT 12345678901234567890.123456789012345678 * 1000000.000000000000000001;
SELECT CAST(1 AS DECIMAL(10,2)), CAST(x AS DECIMAL(10,2)) FROM (SELECT explode(array(1)) AS x) t;
SELECT add_months('2020-01-31 10:00:00', 1, 'yyyy-MM-dd HH'), mask(DATE '2020-05-17');
SET hive.int.timestamp.conversion.in.seconds=true;
SELECT CAST(60 AS TIMESTAMP);
SET hive.local.time.zone=Asia/Tokyo;
SELECT CAST('2020-01-01 00:00:00 UTC' AS TIMESTAMP WITH LOCAL TIME ZONE), unix_timestamp('1970-01-01 00:00:01');
SET hive.test.currenttimestamp=2012-01-01 01:02:03;
SELECT current_date, current_timestamp;
SELECT trunc(1.5D, NULL), concat('a', true), array_contains(array(0.0D), -0.0D);
SELECT CAST(1 AS DECIMAL(10,2)) AS c ORDER BY c;
CREATE TABLE flags STORED AS PARQUET AS SELECT true AS flag;
SET hive.metastore.disallow.incompatible.col.type.changes=false;
ALTER TABLE flags REPLACE COLUMNS (flag STRING);
SELECT flag FROM flags;
SELECT months_between('2024-03-02', '2024-02-01'), months_between('2024-03-02', '2024-02-01', false);
