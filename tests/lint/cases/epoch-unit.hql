SELECT from_unixtime(CAST(t AS BIGINT)) FROM (SELECT at_ms AS t FROM clicks) c; -- finding
SELECT from_unixtime(at_ms) FROM (SELECT at_ms DIV 1000 AS at_ms FROM clicks) c;
SELECT from_unixtime(1000 * unix_timestamp()); -- finding
SELECT CAST(1735689600 AS TIMESTAMP); -- finding
SELECT CAST(1735689600.0 AS TIMESTAMP), from_utc_timestamp(CAST(unix_timestamp() AS DOUBLE), 'UTC');
SET hive.int.timestamp.conversion.in.seconds=true;
SELECT CAST(unix_timestamp() AS TIMESTAMP);
SELECT to_utc_timestamp(unix_timestamp() + 60, 'UTC'); -- finding
