-- Lines of one length follow each other, so a stale parse would show.
CREATE TABLE logs (line STRING) PARTITIONED BY (dt STRING);
INSERT INTO logs PARTITION (dt = 'a') VALUES
  ('{"n":1,"name":"first of them"}'), ('{"n":2,"name":"other of them"}'), ('{"n":3,"name":"cut off      '), (NULL);
INSERT INTO logs PARTITION (dt = 'b') VALUES ('{"n":4,"name":"later of them"}');
SELECT get_json_object(line, '$.n') AS n, get_json_object(line, '$.name')
FROM logs WHERE get_json_object(line, '$.n') IS NOT NULL AND dt = 'a' ORDER BY n;
SELECT n, name FROM logs LATERAL VIEW json_tuple(line, 'n', 'name') j AS n, name WHERE n > 1 ORDER BY n;
SELECT get_json_object('{"a":1,"b":2}', path) AS v FROM (SELECT explode(array('$.a', '$.b')) AS path) t ORDER BY v;
