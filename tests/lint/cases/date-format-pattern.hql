SELECT date_format(sold, 'yyyy-MM-DD') FROM sales; -- finding
SELECT from_unixtime(0, 'HH:MM'); -- finding
SELECT unix_timestamp(day, 'yyyy-MM-dd HH24:mi:ss') FROM sales; -- finding
SELECT date_format(sold, 'yyyy-MM-ddTHH') FROM sales; -- finding
SELECT date_format(sold, "yyyy-MM-dd'T'HH:mm"), date_format(sold, 'yyyy年MM月'), date_format(sold, 'mm'), date_format(sold, 'yyyyDDD'), date_format(sold, 'yyyyMMddHHmmss') FROM sales;
