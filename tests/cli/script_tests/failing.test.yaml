ddl: {sql: 'CREATE TABLE t (id INT, city STRING, amount DECIMAL(6,2))'}
given:
  t: [[1, 北京, 10], [2, Oslo, 20], [2, Oslo, 20], [3, '', 30]]
tests:
  - name: cells and rows
    expect:
      t: [[1, 北京, 10.5], [2, Oslo, 20], [3, null, 30], [9, Rome, 90]]
  - name: order
    assert: {query: SELECT id FROM t WHERE id <> 2 ORDER BY id, ordered: true, rows: [[3], [1]]}
  - name: assertion
    assert: SELECT count(*) = count(DISTINCT id) AS is_unique FROM t
  - name: rounding is not equality
    expect: {t: [{amount: 10.001}]}
  - name: script fails
    script:
      sql: |
        SELECT 1;
        SELECT 1 FROM absent;
    output: [[1]]
  - name: script should fail
    script: {sql: SELECT 1}
    error: Table not found
