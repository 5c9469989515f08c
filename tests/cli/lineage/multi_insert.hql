CREATE TABLE events (uid INT, tags ARRAY<STRING>, region STRING);
CREATE TABLE tagged (uid BIGINT, tag STRING) PARTITIONED BY (dt STRING, region STRING);
CREATE TABLE users (note STRING, uid INT);
FROM events
INSERT OVERWRITE TABLE tagged PARTITION (dt = '${day}', region)
  SELECT uid, t, region LATERAL VIEW explode(tags) x AS t
INSERT INTO users (uid) SELECT uid + 1 WHERE region = 'eu';
