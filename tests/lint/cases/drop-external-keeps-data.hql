CREATE EXTERNAL TABLE a (x INT);
DROP TABLE a;
CREATE TABLE a (x INT);
LOAD DATA LOCAL INPATH '/in/a' INTO TABLE a; -- finding
INSERT INTO a VALUES (1);
DROP TABLE clicks;
CREATE EXTERNAL TABLE b (x INT) LOCATION 'hdfs:///data/raw/clicks/';
INSERT INTO b VALUES (1); -- finding
DROP TABLE b;
dfs -rm -r /data/raw/clicks;
CREATE EXTERNAL TABLE b (x INT) LOCATION '/data/raw/clicks';
INSERT INTO b VALUES (1);
