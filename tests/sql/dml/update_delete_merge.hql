SET hive.cli.errors.ignore=true;
SET hive.support.concurrency=true;
SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;
CREATE TABLE t (id INT, n INT) PARTITIONED BY (p STRING) STORED AS ORC
TBLPROPERTIES ('transactional' = 'true');
INSERT INTO t PARTITION (p = 'a') VALUES (1, 10), (2, NULL);
INSERT INTO t PARTITION (p = 'b') VALUES (3, 30), (4, 40);
UPDATE t SET n = n + id WHERE p = 'a';
-- A row whose condition is NULL stays.
DELETE FROM t WHERE n > 35;
SELECT * FROM t ORDER BY id;
CREATE TABLE s (id INT, n INT);
INSERT INTO s VALUES (1, 0), (2, 5), (9, 90);
MERGE INTO t USING s ON t.id = s.id
WHEN MATCHED AND s.n = 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET n = s.n
WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.n, 'c');
DELETE FROM t WHERE p = 'b';
INSERT INTO s VALUES (2, 6);
MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = s.n;
MERGE INTO t USING s ON t.id = s.id WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.n, 'c');
SELECT * FROM t ORDER BY id;
UPDATE t SET p = 'z';
DELETE FROM s;
