ddl: ../ddl/*.hql
script: ../etl/dwd/orders.hql
variables: {day: 2024-05-01}
tests:
  - name: an order keeps its last status
    given:
      ods.orders: {partition: {dt: 2024-05-01}, rows: data/order_changes.csv}
    expect:
      dwd.orders:
        - {order_id: 1, status: refunded, amount: 19.9}
        - {order_id: 2, status: paid, amount: 0}

  - name: other days are left alone
    given:
      ods.orders: [{order_id: 1, status: paid, dt: 2024-04-30}]
      dwd.orders: [{order_id: 9, dt: 2024-04-30}, {order_id: 8, dt: 2024-05-01}]
    expect:
      dwd.orders: [{order_id: 9, dt: 2024-04-30}]
