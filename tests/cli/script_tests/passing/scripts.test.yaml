ddl:
  sql: |
    CREATE DATABASE shop;
    USE shop;
    CREATE TABLE days (n INT) PARTITIONED BY (dt STRING);
variables: {day: 2024-05-01, n: 1}
tests:
  - name: variables, settings and the time
    variables: {n: 2}
    settings: {region: east}
    now: 2024-05-02 03:00:00
    script: {sql: "SELECT '${day}', ${n}, '${hiveconf:region}', current_date, current_database()"}
    output: [[2024-05-01, 2, east, 2024-05-02, default]]

  - name: a script for each day
    database: shop
    script:
      - sql: &load INSERT INTO days PARTITION (dt='${day}') VALUES (${n})
      - {sql: *load, variables: {day: 2024-05-02}}
    expect: {days: [[1, 2024-05-01], [1, 2024-05-02]]}

  - name: the checks outlive strict mode and EXIT
    script:
      sql: |
        SET hive.mapred.mode=strict;
        INSERT INTO shop.days PARTITION (dt='a') VALUES (1);
        EXIT;
        INSERT INTO shop.days PARTITION (dt='b') VALUES (2);
    expect: {shop.days: [[1, a]]}

  - name: an expected error
    script: {sql: SELECT absent FROM shop.days}
    error: Error 10004
    expect: {shop.days: []}

  - name: raw files and a temporary table
    files: {'hdfs://prod/landing/day=1/raw.txt': raw.txt}
    script:
      sql: |
        CREATE EXTERNAL TABLE raw (id INT, name STRING) PARTITIONED BY (day INT)
        ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' LOCATION 'hdfs://prod/landing';
        MSCK REPAIR TABLE raw;
        CREATE TEMPORARY TABLE copied AS SELECT * FROM raw;
        SELECT name FROM copied ORDER BY id DESC;
    output: {ordered: true, rows: [[b], [a]]}

  - name: a time zone of its own
    settings: {hive.local.time.zone: Asia/Shanghai}
    assert: SELECT cast(cast('2024-05-01 00:00:00 UTC' AS TIMESTAMP WITH LOCAL TIME ZONE) AS STRING) LIKE '2024-05-01 08:%'
