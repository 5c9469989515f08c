-- Lines that are cut short, and visits by people who are not logged in, have no user.
INSERT OVERWRITE TABLE dwd.page_views PARTITION (dt='${day}')
SELECT cast(get_json_object(line, '$.user.id') AS BIGINT) AS customer_id, page
FROM ods.visits
LATERAL VIEW OUTER explode(split(get_json_object(line, '$.pages'), ',')) pages AS page
WHERE dt = '${day}' AND get_json_object(line, '$.user.id') IS NOT NULL AND page <> '';
