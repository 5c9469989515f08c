ALTER TABLE sales SET TBLPROPERTIES ('orc.compress' = 'GZIP'); -- finding
ALTER TABLE sales SET TBLPROPERTIES ('parquet.compression' = 'GZIP'); -- finding
ALTER TABLE sales SET TBLPROPERTIES ('orc.compress.size' = '1', 'internal' = 'x', 'external_id' = '7', 'serialization.format' = '1');
ALTER TABLE other.t SET TBLPROPERTIES ('skip.header.lines.count' = '1'); -- finding
ALTER TABLE other.t SET TBLPROPERTIES ('orc.compress' = 'zlib');
