-- An old Avro partition is read by the table's new schema, with its defaults.
CREATE TABLE events (id INT) PARTITIONED BY (dt STRING) STORED AS AVRO;
INSERT INTO events PARTITION (dt='old') VALUES (1);
ALTER TABLE events SET SERDEPROPERTIES ('avro.schema.literal'='{"type":"record","name":"e","fields":[
  {"name":"id","type":["null","long"]},{"name":"source","type":"string","default":"web"}]}');
SELECT * FROM events;

-- An old text partition is parsed by its own types, then converted: 300 seconds wrap to 44.
SET hive.metastore.disallow.incompatible.col.type.changes=false;
CREATE TABLE visits (seen TIMESTAMP, price DOUBLE) PARTITIONED BY (dt STRING);
INSERT INTO visits PARTITION (dt='old') VALUES ('1970-01-01 00:05:00', 1e10);
ALTER TABLE visits REPLACE COLUMNS (seen TINYINT, price BIGINT, note STRING);
SELECT * FROM visits;
