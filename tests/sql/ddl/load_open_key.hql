-- A key with no value comes from the last field of each line.
INSERT OVERWRITE DIRECTORY '${root}/lines' SELECT 1, 'x';
CREATE TABLE t (a INT) PARTITIONED BY (n INT, s STRING);
LOAD DATA LOCAL INPATH '${root}/lines' INTO TABLE t PARTITION (s, n=7);
SELECT * FROM t;
LOAD DATA LOCAL INPATH '${root}/lines' INTO TABLE t PARTITION (n=7);
