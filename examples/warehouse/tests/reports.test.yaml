name: from raw visits to the city report
ddl: ../ddl/*.hql
variables: {day: 2024-05-08}
given:
  ods.visits:
    partition: {dt: 2024-05-08}
    rows:
      - ['{"user":{"id":1},"pages":"home,item"}']
      - ['{"user":{},"pages":"home"}']
      - ['{"user":{"id":2},"pa']
  dwd.orders:
    partition: {dt: 2024-05-08}
    columns: [customer_id, status, amount]
    rows: [[1, paid, 10], [1, refunded, 99], [2, paid, 25.5]]
  dwd.customer_history:
    - {customer_id: 1, city: 北京, start_date: 2024-01-01, end_date: 9999-12-31}
  dws.customer_day:
    - {city: 北京, paid_amount: 1000, dt: 2024-05-01}
    - {city: 北京, paid_amount: 100, dt: 2024-05-02}
script: [../etl/dwd/page_views.hql, ../etl/dws/customer_day.hql, ../etl/ads/city_sales.hql]
expect:
  ads.city_sales:
    partition: {dt: 2024-05-08}
    rows:
      - [1, unknown, 1, 25.5, 25.5]
      - [2, 北京, 1, 10, 110]
assert: SELECT sum(page_views) = 2 FROM dws.customer_day WHERE dt = '${day}'
