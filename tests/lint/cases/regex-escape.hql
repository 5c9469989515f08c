SELECT 1 FROM clicks WHERE url NOT RLIKE '\.com'; -- finding
SELECT str_to_map(url, '&', '|') FROM clicks; -- finding
SELECT regexp_extract(url, '[\w]+', 0) FROM clicks; -- finding
SELECT split(url, '(') FROM clicks; -- finding
SELECT regexp_replace(url, '.', '') FROM clicks; -- finding
SELECT regexp_replace(url, '.', '*'), split(url, '[\|]'), split(url, '\\\\'), replace(url, '\.', ''), url LIKE '\d', split(url, ',|;') FROM clicks;
SET hivevar:digits=\d+;
SELECT regexp_replace(url, '${digits}', '') FROM clicks; -- finding
