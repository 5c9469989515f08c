SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.support.concurrency=true;
SET hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager;
CREATE TABLE t (a INT, b INT) PARTITIONED BY (q INT, d DECIMAL(5, 2))
CLUSTERED BY (a) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional' = 'true');
INSERT INTO t VALUES (1, 0, NULL, 1.5), (2, 0, 1, 10);
-- A static value names the same partition as a dynamic one.
INSERT INTO t PARTITION (q = 1, d = '10.00') VALUES (3, 0);
-- Rows of the default partition are neither lost nor doubled, whether it is selected or not.
UPDATE t SET b = b + 1 WHERE q IS NULL;
UPDATE t SET b = b + 10 WHERE q <> 2 AND a = 3;
SELECT a, b FROM t ORDER BY a;
SHOW PARTITIONS t;
