WITH viewed AS (
  SELECT customer_id, count(*) AS page_views
  FROM dwd.page_views
  WHERE dt = '${day}'
  GROUP BY customer_id
),
payments AS (
  SELECT customer_id, count(*) AS paid_orders, sum(amount) AS paid_amount
  FROM dwd.orders
  WHERE dt = '${day}' AND status = 'paid'
  GROUP BY customer_id
),
customers AS (
  SELECT customer_id, city
  FROM dwd.customer_history
  WHERE '${day}' BETWEEN start_date AND end_date
)
INSERT OVERWRITE TABLE dws.customer_day PARTITION (dt='${day}')
SELECT coalesce(v.customer_id, p.customer_id) AS customer_id,
       nvl(c.city, 'unknown') AS city,
       nvl(v.page_views, 0) AS page_views,
       nvl(p.paid_orders, 0) AS paid_orders,
       nvl(p.paid_amount, 0) AS paid_amount
FROM viewed v
FULL JOIN payments p ON v.customer_id = p.customer_id
LEFT JOIN customers c ON c.customer_id = coalesce(v.customer_id, p.customer_id);
