SELECT CAST(sold AS DOUBLE) FROM sales; -- finding
SELECT from_unixtime(unix_timestamp()); -- finding
SELECT from_unixtime(t + 60) FROM (SELECT unix_timestamp(day) AS t FROM sales) s;
SELECT CAST(sold AS DATE) FROM sales;
