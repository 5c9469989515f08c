-- A script for a cluster with LZO runs unchanged, in other codecs.
SET hive.exec.compress.output=true;
SET mapreduce.output.fileoutputformat.compress.codec=com.hadoop.compression.lzo.LzopCodec;
CREATE EXTERNAL TABLE ods_log (line STRING) PARTITIONED BY (dt STRING)
STORED AS INPUTFORMAT 'com.hadoop.mapred.DeprecatedLzoTextInputFormat'
OUTPUTFORMAT 'org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat'
LOCATION 'hdfs://cluster/ods/log';
CREATE TABLE dwd_log (line STRING) STORED AS PARQUET TBLPROPERTIES ('parquet.compression'='lzo');
INSERT OVERWRITE TABLE ods_log PARTITION (dt='2020-06-14') SELECT 'a';
INSERT OVERWRITE TABLE dwd_log SELECT line FROM ods_log;
CREATE TABLE dws_log STORED AS ORC TBLPROPERTIES ('orc.compress'='LZO') AS SELECT * FROM dwd_log;
SELECT * FROM dws_log;
