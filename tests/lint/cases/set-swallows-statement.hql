set a=1 -- finding
  drop table t;
SET hivevar:q=SELECT id
  FROM customers UNION ALL
  SELECT 1;
SET hivevar:columns=id,
  set_at,
  load_date;
