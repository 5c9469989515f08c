INSERT OVERWRITE TABLE ads.city_sales PARTITION (dt='${day}')
SELECT rank() OVER (ORDER BY paid_amount DESC) AS sales_rank, city, buyers, paid_amount, week_amount
FROM (
  SELECT city,
         count(if(dt = '${day}' AND paid_orders > 0, 1, NULL)) AS buyers,
         sum(if(dt = '${day}', paid_amount, 0)) AS paid_amount,
         sum(paid_amount) AS week_amount
  FROM dws.customer_day
  WHERE dt BETWEEN cast(date_sub('${day}', 6) AS STRING) AND '${day}'
  GROUP BY city
) cities;
