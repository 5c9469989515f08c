-- Everyday statements, with the output of Apache Hive 2.3.9.
create table raw_lines(line string);
insert into raw_lines values ('{"common":{"mid":"m1","uid":12},"actions":[{"id":"a","ts":1},{"id":"b","ts":2}],"ts":1592123456789,"price":1.50,"ok":true,"none":null,"a.b":1,"中":"文"}'), ('not json'), ('1592|{"cm":{"x":1}}');
select get_json_object(line,'$.common.mid'), get_json_object(line,'$.actions[0]'),
  get_json_object(line,'$.actions[*].id'), get_json_object(line,'$.actions.id'),
  get_json_object(line,'$.price'), get_json_object(line,'$.none'), get_json_object(line,"$['a.b']"),
  get_json_object(line,'$.中'), get_json_object(line,'$.common') from raw_lines;
create table csv_raw(line string);
insert into csv_raw values ('id,name,amount'),('1,"Smith, J",10.5'),('2,"say ""hi""",'),('3,a\\b,7,extra'),('4');
create table csv_t(id int, name string, amount double)
  row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'
  with serdeproperties ("separatorChar"=",", "quoteChar"="\"", "escapeChar"="\\")
  stored as textfile tblproperties("skip.header.line.count"="1");
insert overwrite local directory '${root}/csv' select * from csv_raw;
load data local inpath '${root}/csv' overwrite into table csv_t;
select * from csv_t;
select sum(amount), max(id) from csv_t;
create table multi_t(a string, b int) row format serde 'org.apache.hadoop.hive.serde2.RegexSerDe'
  with serdeproperties ("input.regex"="(.*),([0-9]+).*","output.format.string"="%1$s %2$s");
load data local inpath '${root}/csv' into table multi_t;
select * from multi_t;
select parse_url('https://a.com:80/p/q?k=1&z=中#r','QUERY','z'), parse_url('a.com/p','HOST'),
  parse_url('https://a.com/p?k=1','PATH');
select t.* from (select 'http://h/p?a=1&b=2' u) s lateral view parse_url_tuple(u,'HOST','QUERY:b') t as h, b;
