CREATE DATABASE IF NOT EXISTS ods COMMENT 'Files as the source systems deliver them';

CREATE EXTERNAL TABLE IF NOT EXISTS ods.orders (
  order_id    BIGINT,
  customer_id BIGINT,
  status      STRING COMMENT 'created, paid or refunded',
  amount      DECIMAL(12,2) COMMENT '订单金额（元）',
  updated_at  STRING
) COMMENT 'A row for each change to an order'
PARTITIONED BY (dt STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' NULL DEFINED AS ''
LOCATION 'hdfs://nameservice1/warehouse/ods/orders';

CREATE EXTERNAL TABLE IF NOT EXISTS ods.customers (
  customer_id BIGINT,
  phone       STRING,
  city        STRING COMMENT '所在城市'
) COMMENT 'The customers who joined or changed that day'
PARTITIONED BY (dt STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' NULL DEFINED AS ''
LOCATION 'hdfs://nameservice1/warehouse/ods/customers';

CREATE EXTERNAL TABLE IF NOT EXISTS ods.visits (line STRING)
COMMENT 'JSON from the app, such as {"user":{"id":7},"pages":"home,item"}'
PARTITIONED BY (dt STRING)
LOCATION 'hdfs://nameservice1/warehouse/ods/visits';
