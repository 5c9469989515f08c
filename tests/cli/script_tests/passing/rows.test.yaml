ddl:
  sql: |
    CREATE TABLE sales (id INT, amount DECIMAL(10,2), note STRING) PARTITIONED BY (dt STRING);
    CREATE TABLE nested (tags ARRAY<STRING>, counts MAP<STRING,INT>, owner STRUCT<name:STRING,age:INT>)
    STORED AS PARQUET;
tests:
  - name: values are compared by type
    assert:
      query: |
        SELECT cast(1.5 AS DECIMAL(5,2)), 2, 0.1D + 0.2D, true, cast('a' AS CHAR(3)), DATE '2024-05-01',
               TIMESTAMP '2024-05-01 00:00:00', TIMESTAMP '2024-05-01 10:00:00.5'
      rows: [[1.5, 2.0, 0.3, TRUE, a, 2024-05-01, 2024-05-01, 2024-05-01T10:00:00.500]]

  - name: NULL, the empty string and the word differ
    given:
      sales: {partition: {dt: a}, rows: [{id: 1}, {id: 2, note: ''}, {id: 3, note: 'NULL'}]}
    assert:
      query: SELECT id, length(note) FROM sales
      rows: [[3, 4], [2, 0], [1, null]]

  - name: rows go to their partitions
    given:
      sales: [[1, 10, x, a], [2, 20, y, b], [3, 30, z, null]]
    expect:
      sales: {partition: {dt: b}, columns: [amount], rows: [[20]]}
    assert:
      query: SHOW PARTITIONS sales
      rows: [[dt=a], [dt=b], [dt=__HIVE_DEFAULT_PARTITION__]]

  - name: nested values
    given:
      nested: [[[a, null], {x: 1, y: 2}, {age: 30}]]
    expect:
      nested: [{counts: {y: 2, x: 1}, owner: {name: null, age: 30}}]
    assert: SELECT size(tags) = 2, tags[1] IS NULL, counts['y'] = 2, owner.age = 30 FROM nested

  - name: CSV with JSON in it
    given: {nested: nested.csv}
    expect:
      nested: {columns: [tags, counts], rows: [[[a, 'b,c'], null], [[], {k: 1}]]}

  - name: given rows lie in the buckets that INSERT chooses
    ddl:
      sql: |
        CREATE TABLE given_rows (id INT) CLUSTERED BY (id) INTO 4 BUCKETS;
        CREATE TABLE inserted (id INT) CLUSTERED BY (id) INTO 4 BUCKETS;
    given: {given_rows: [[1], [2], [3], [4], [5], [6]]}
    script: {sql: INSERT INTO inserted SELECT id FROM given_rows}
    assert: |
      SELECT substr(a.file, -8) = substr(b.file, -8)
      FROM (SELECT id, INPUT__FILE__NAME AS file FROM given_rows) a
      JOIN (SELECT id, INPUT__FILE__NAME AS file FROM inserted) b ON a.id = b.id
