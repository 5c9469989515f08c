warehouse: build/warehouse
hive-version: 3
schema: [conf/session.hql, ddl]

functions:
  mask_phone:
    class: com.example.shop.MaskPhone
    parameters: [phone string]
    sql: if(phone RLIKE '^[0-9]{11}$', concat(substr(phone, 1, 3), '****', substr(phone, 8)), NULL)

lint:
  extend-select: [upgrade-reserved-word]
  fail-on: warning
