SET hive.cli.errors.ignore=true;
CREATE TABLE c (a INT) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde';
DESCRIBE c;
CREATE TABLE small (a TINYINT) STORED AS AVRO;
DESCRIBE small;
CREATE TABLE v STORED AS AVRO TBLPROPERTIES ('avro.schema.literal'=
  '{"type":"record","name":"r","fields":[{"name":"id","type":"long","doc":"key"}]}');
DESCRIBE v;
ALTER TABLE v ADD COLUMNS (b INT);
CREATE TABLE r (a STRING) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe';
