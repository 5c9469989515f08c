-- Everyday statements, with the output of Apache Hive 2.3.9.
create table src(id int, name string, price decimal(10,2), d double, f float, big bigint, flag boolean,
  ts timestamp);
insert into src values (1,'a',1.10,1e10,1.1,9007199254740993,true,'2020-01-01 00:00:00.100'),(2,'',null,0.0001,2.5,null,false,null),(3,null,100,null,null,-1,null,'2020-01-01');
select * from src;
create table as_text(id string, name string, price string, d string, f string, big string, flag string,
  ts string);
insert into as_text select * from src;
select * from as_text;
create table narrow(a tinyint, b int, c decimal(3,1), d varchar(2), e char(3), f date, g boolean, h int);
insert into narrow select 300, '1.9', 123.45, 'abcd', 'a', '2020-01-01 10:00:00', 'false', 3000000000;
insert into narrow values (300, 'x', 1.25, 12345, '中文', '20200101', 'false', 1.9);
select f=1.1, f>1.1, d=10000000000, price=1.1, price='1.10', big='9007199254740992', cast(f as double), f*2,
  price*price, price/3, price+d, big/2, id/price from src where id=1;
select sum(price), sum(f), avg(id), sum(name), max(flag), count(name), count(distinct name),
  min(ts), sum(price)/count(*), round(avg(d),2), var_pop(id) from src;
select sum(price), count(*), max(name), collect_list(name), concat_ws(',',collect_set(name)) from src
  where id>9;
select id from src where name not in ('a') or name not in ('b',null) order by id;
create table p(id int) partitioned by (k string, n int);
set hive.exec.dynamic.partition.mode=nonstrict;
insert into p partition(k,n) select id, name, big from src;
insert into p partition(k='a b/c:d=e',n=007) values (9);
insert into p partition(k='中文',n) select 8, 1.9;
insert into p partition(k=20200101,n='1') values (7);
show partitions p;
select id from p where k is null or k='';
select id from p where k='__HIVE_DEFAULT_PARTITION__' order by id;
select id from p where k=20200101;
alter table p drop partition(k='__HIVE_DEFAULT_PARTITION__');
insert overwrite table p partition(k='a b/c:d=e',n=7) select id from src where 1=0;
insert overwrite table p partition(k,n) select id, '中文', 1 from src where 1=0;
insert overwrite table p partition(k='empty',n=0) select id from src where 1=0;
show partitions p;
select max(k), count(distinct k) from p;
create table nulls(a string, b int, c array<string>, m map<string,int>, s struct<x:int,y:string>)
  row format delimited fields terminated by '|' collection items terminated by ',' map keys terminated by ':';
create table feed(line string);
insert into feed values ('NULL|NULL|||'),('\\N| 1|a,,b|k:1,k:2,z|1'),('x|1.0|\\N|:|1,a,b'),('y'),(''),('"q"|+5|[a,b]|{k:1}|,');
insert overwrite local directory '${root}/feed'
  row format delimited fields terminated by '\002' escaped by '\003' select * from feed;
load data local inpath '${root}/feed' into table nulls;
select *, size(c), size(m), a is null from nulls;
alter table nulls set serdeproperties('serialization.null.format'='NULL');
select a, a is null from nulls;
alter table nulls set tblproperties('skip.header.line.count'='1','skip.footer.line.count'='1');
select a from nulls;
select count(*) from nulls where a is null or a is not null;
create table evolve(a int, b string) partitioned by (dt string) stored as parquet;
insert into evolve partition(dt='1') values (1,'x');
alter table evolve change b c string cascade;
alter table evolve add columns (d int) cascade;
select * from evolve;
create table evolve_orc(a int, b string) stored as orc;
insert into evolve_orc values (1,'2');
alter table evolve_orc change b c string;
alter table evolve_orc change a a bigint;
select * from evolve_orc;
create table copied as select id+1, name, count(*) from src group by id+1, name;
select `_c0`, `_c2` from copied order by `_c0`;
desc copied;
create view v as select *, price*2 twice, 1.5 lit, 'x' s, id/2 half, array(id) arr, cast(null as int) n,
  round(price,1) r, if(flag,price,0) i, sum(price) over() w from src;
desc v;
select rand(1), hash('abc'), hash(1,'a'), abs(hash('user1'))%10, pmod(hash(123456789012),100),
  conv(substr(md5('a'),1,8),16,10), crc32('a');
select regexp_extract('a=1','b=(\\d)',1)='', regexp_replace('a.b','.','-'),
  regexp_replace('a$b','\\$','\\\\'), regexp_replace('13812345678','(\\d{3})\\d{4}','$1****'),
  'a_b' like 'a\\_b', 'a%' like 'a\%', 'a\nb' like 'a%', 'a\nb' rlike '^a.b$', split('a;b','\073')[1],
  split('a\\b','\\\\')[1], split('a^b','^'), split('abc',''), trim('\ta '), instr('abc',''),
  substr('abc',5)='', lpad('abc',2,'x'), rpad('a',3,'');
select round(0.285,2), round(0.285d,2), round(1.005d,2), round(-2.5), round(123,-1), round(1/3*100,2),
  floor(-1.5), cast(1e18 as bigint), cast(1e19 as bigint), cast(123456789.123d as string),
  cast(cast(123456789.123d as decimal(18,2)) as string), cast('1,000' as double), cast('' as int),
  cast(true as int), 2147483647+1, 1%0, pow(2,10), exp(0), log(2,8), ln(0), sqrt(-1), 1-0.9d,
  format_number(0.5,0), format_number(12,'#.00');
