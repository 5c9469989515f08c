CREATE DATABASE IF NOT EXISTS ads COMMENT 'Reports';

CREATE EXTERNAL TABLE IF NOT EXISTS ads.city_sales (
  sales_rank  INT,
  city        STRING,
  buyers      BIGINT,
  paid_amount DECIMAL(32,2),
  week_amount DECIMAL(32,2) COMMENT 'That day and the six before'
)
PARTITIONED BY (dt STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'
LOCATION 'hdfs://nameservice1/warehouse/ads/city_sales';
