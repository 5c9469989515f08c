CREATE DATABASE IF NOT EXISTS dws COMMENT 'Daily summaries';

CREATE EXTERNAL TABLE IF NOT EXISTS dws.customer_day (
  customer_id BIGINT,
  city        STRING COMMENT 'Where the customer lived that day',
  page_views  BIGINT,
  paid_orders BIGINT,
  paid_amount DECIMAL(22,2)
)
PARTITIONED BY (dt STRING)
STORED AS ORC
LOCATION 'hdfs://nameservice1/warehouse/dws/customer_day';
