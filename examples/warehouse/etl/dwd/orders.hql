-- The source sends every change, some of them twice: keep each order's last.
INSERT OVERWRITE TABLE dwd.orders PARTITION (dt='${day}')
SELECT order_id, customer_id, lower(trim(status)) AS status, nvl(amount, 0) AS amount
FROM (
  SELECT order_id, customer_id, status, amount,
         row_number() OVER (PARTITION BY order_id ORDER BY updated_at DESC) AS recency
  FROM ods.orders
  WHERE dt = '${day}' AND order_id IS NOT NULL
) changes
WHERE recency = 1;
