ddl: ../ddl/*.hql
given:
  ods.customers:
    - [1, '10012345678', 北京, 2024-05-01]
    - [2, none, 上海, 2024-05-01]
    - [1, '10012345678', 成都, 2024-05-02]
expect:
  dwd.customer_history:
    - [1, 100****5678, 北京, 2024-05-01, 2024-05-01]
    - [1, 100****5678, 成都, 2024-05-02, 9999-12-31]
    - [2, null, 上海, 2024-05-01, 9999-12-31]
tests:
  - name: a move closes one version and opens another
    script:
      - &first {file: ../etl/dwd/customer_history.hql, variables: {day: 2024-05-01}}
      - &second {file: ../etl/dwd/customer_history.hql, variables: {day: 2024-05-02}}

  - name: a day can be run again
    script: [*first, *second, *second]
