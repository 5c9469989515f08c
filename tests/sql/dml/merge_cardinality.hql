SET hive.cli.errors.ignore=true;
CREATE TABLE t (k INT, v STRING) STORED AS ORC TBLPROPERTIES ('transactional'='true');
CREATE TABLE s (k INT, v STRING, live BOOLEAN);
INSERT INTO t VALUES (1, 'old'), (2, 'old'), (NULL, 'old');
INSERT INTO s VALUES (1, 'a', true), (1, 'b', false), (7, 'c', true), (7, 'd', true),
  (NULL, 'e', true), (NULL, 'f', true);

-- Source rows may share a key if they match nothing, or if the condition leaves only one.
MERGE INTO t USING s ON t.k = s.k AND s.live
WHEN MATCHED THEN UPDATE SET v = s.v;
SELECT * FROM t ORDER BY k;

-- The same with a condition that is not made of equalities.
MERGE INTO t USING s ON t.k = s.k AND t.v < s.v
WHEN MATCHED THEN UPDATE SET v = s.v
WHEN NOT MATCHED AND s.k = 7 THEN INSERT VALUES (s.k, s.v);
SELECT * FROM t ORDER BY k, v;

-- Both rows of 7 match the row of 2.
MERGE INTO t USING s ON t.k + s.k = 9 WHEN MATCHED THEN DELETE;
MERGE INTO t USING s ON t.k + 5 = s.k WHEN MATCHED THEN DELETE;
SELECT count(*) FROM t;
