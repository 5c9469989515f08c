SELECT CAST('2025/03/01' AS DATE); -- finding
SELECT unix_timestamp('20250301'); -- finding
SELECT unix_timestamp('20250301', 'yyyyMMdd'), year('2025-3-1'), hour('10:00:00'), to_date('${day}'), trunc(1.25, 1);
SELECT to_utc_timestamp(sold, 'UTC+8') FROM sales; -- finding
SELECT to_utc_timestamp(sold, 'GMT+8'), from_utc_timestamp(sold, 'PST'), from_utc_timestamp(sold, 'UTC') FROM sales;
SELECT a FROM clicks LATERAL VIEW json_tuple(url, '$.a') j AS a; -- finding
SELECT regexp_extract(url, '(a)(?:b)', 2) FROM clicks; -- finding
SELECT get_json_object(doc, concat('a', '.b')) FROM other.t; -- finding
