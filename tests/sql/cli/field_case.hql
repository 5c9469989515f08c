-- Only a plain fetch from ORC or Parquet keeps the declared case of struct fields.
CREATE TABLE o (s STRUCT<Zip:INT>) STORED AS ORC;
CREATE TABLE t (s STRUCT<Zip:INT>);
INSERT INTO o SELECT named_struct('zip', 1);
INSERT INTO t SELECT * FROM o;
SELECT * FROM o WHERE s.zip > 0;
SELECT * FROM o ORDER BY s.zip;
SELECT * FROM t;
