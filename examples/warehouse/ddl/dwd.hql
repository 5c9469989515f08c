CREATE DATABASE IF NOT EXISTS dwd COMMENT 'Clean detail';

CREATE EXTERNAL TABLE IF NOT EXISTS dwd.orders (
  order_id    BIGINT,
  customer_id BIGINT,
  status      STRING,
  amount      DECIMAL(12,2)
) COMMENT 'Each order as it stood at the end of the day'
PARTITIONED BY (dt STRING)
STORED AS ORC
LOCATION 'hdfs://nameservice1/warehouse/dwd/orders'
TBLPROPERTIES ('orc.compress'='SNAPPY');

CREATE EXTERNAL TABLE IF NOT EXISTS dwd.customer_history (
  customer_id BIGINT,
  phone       STRING COMMENT 'Masked',
  city        STRING,
  start_date  STRING,
  end_date    STRING COMMENT '9999-12-31 for the current version'
) COMMENT 'A row for each version of a customer (拉链表)'
STORED AS ORC
LOCATION 'hdfs://nameservice1/warehouse/dwd/customer_history';

CREATE EXTERNAL TABLE IF NOT EXISTS dwd.page_views (
  customer_id BIGINT,
  page        STRING
)
PARTITIONED BY (dt STRING)
STORED AS PARQUET
LOCATION 'hdfs://nameservice1/warehouse/dwd/page_views';
