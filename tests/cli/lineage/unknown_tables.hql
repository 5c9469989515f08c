INSERT OVERWRITE TABLE dw.result SELECT s.id, my_udf(s.name) AS clean FROM ods.source s;
INSERT INTO dw.copy SELECT * FROM dw.result;
CREATE TABLE dw.made AS SELECT id FROM dw.copy;
