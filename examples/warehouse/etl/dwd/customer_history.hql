-- Closes the versions that changed on this day and opens new ones. It first undoes this day and
-- those after it, so a day can be run again.
WITH changed AS (
  SELECT customer_id, mask_phone(phone) AS phone, city
  FROM ods.customers
  WHERE dt = '${day}'
),
earlier AS (
  SELECT customer_id, phone, city, start_date, end_date,
         datediff('${day}', end_date) <= 1 AS is_current
  FROM dwd.customer_history
  WHERE start_date < '${day}'
)
INSERT OVERWRITE TABLE dwd.customer_history
SELECT e.customer_id, e.phone, e.city, e.start_date,
       CASE WHEN NOT e.is_current THEN e.end_date
            WHEN c.customer_id IS NULL THEN '9999-12-31'
            ELSE cast(date_sub('${day}', 1) AS STRING)
       END AS end_date
FROM earlier e
LEFT JOIN changed c ON e.customer_id = c.customer_id
UNION ALL
SELECT customer_id, phone, city, '${day}' AS start_date, '9999-12-31' AS end_date
FROM changed;
