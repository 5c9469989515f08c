SELECT count(DISTINCT id) FROM (
  SELECT TRANSFORM (1) USING 'printenv HIVE_SCRIPT_OPERATOR_ID' AS id
  UNION ALL
  SELECT TRANSFORM (1) USING 'printenv HIVE_SCRIPT_OPERATOR_ID' AS id) t;
SET hive.script.operator.id.env.var=STEP;
SELECT id LIKE 'SCR%' FROM (SELECT TRANSFORM (1) USING 'printenv STEP' AS id) t;
SET hive.transform.escape.input=true;
SELECT a = 'x\ty\n', b = '\\n', c
FROM (SELECT TRANSFORM ('x\ty\n', '\\n', 3) USING 'cat' AS (a STRING, b STRING, c INT)) t;
-- The script sees a, a backslash, t and the end of the line.
SELECT TRANSFORM ('a\t') USING 'wc -c' AS (bytes INT);
