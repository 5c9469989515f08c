SET mapreduce.job.queuename=etl;
SET mapreduce.map.memory.mb=2048;
SET hive.exec.parallel=true;
SET hive.exec.reducers.max=64;

ADD JAR hdfs://nameservice1/apps/shop/shop-udf.jar;
CREATE TEMPORARY FUNCTION mask_phone AS 'com.example.shop.MaskPhone';
