-- Everyday statements, with the output of Apache Hive 2.3.9.
create table o(id int, `date` string, `user` string, type string, value double, year int, comment string,
  `from` string, count int, status tinyint, data array<struct<`end`:int,key:string>>,
  m map<string,array<int>>);
create table o2(id int, key string) partitioned by (dt string, hour int);
insert into o(id,`date`,type) values(1,'d','t');
select o.`date`, type type, value value, year, comment, count, data[0].`end`, data.key, m['a'][0] from o;
select all id from o where(id)in(1)and not id between 3 and 4 and(type)like't%'limit 1;
from o select id, type where id=1;
(select id from o) union all (select id from o);
select * from (select id from o union select id from o) as x;
select a.id from o a, o b where a.id=b.id;
select a.id from o a inner join o b where a.id=b.id;
select a.id from o a left outer join o b on(a.id=b.id) cross join (select 1)c;
select /*+ MAPJOIN(b), STREAMTABLE(a) */ a.id from o a left semi join o b on a.id=b.id;
select id from o tablesample(bucket 1 out of 1 on rand()) s;
select id from o tablesample(1 rows) distribute by rand() sort by rand() limit 1;
select count(distinct(id)), count(distinct id,type), count(1)as c, sum(distinct id) from o;
select id from o where (id,type) in ((1,'t'),(2,'u'));
select id from o where id not in (2,3) and type not like 'x' and type regexp 't' and not exists(select 1
  from o2 where o2.id=o.id);
select id from o where 1=1 and id is not null = true;
select id from o group by 1, id;
select id from o order by 1 desc nulls last;
select string(id), int('1'), double(1), bigint(1.5), date('2020-01-01'), boolean(1),
  cast(1 as double precision), cast(1 as integer), cast(1.5 as decimal) from o;
select id from o group by id grouping sets((id),()) order by id;
select id from o group by cube(id) order by id;
select row_number() over(), sum(id) over(order by id rows 1 preceding),
  sum(id) over(partition by 1 order by id range between unbounded preceding and current row) from o;
select array(1,2)[1], split('a b',' ')[size(array(1))], map('a',1)['a'], struct(1).col1,
  (named_struct('a',1)).a;
select e.* from (select 1) t lateral view inline(array(struct(1,'a'))) e;
select col from o lateral view explode(array(1)) e;
select explode(map(1,2));
set hive.support.quoted.identifiers=none;
select `(key|hour)?+.+` from o2;
set hive.support.quoted.identifiers=column;
alter table o2 add if not exists partition(dt='a',hour=1) partition(dt=20200101,hour='02');
alter table o2 drop if exists partition(dt<'b',hour>5), partition(dt='zz') purge;
alter table o2 partition(dt='a',hour=1) rename to partition(dt='b',hour=1);
alter table o2 change column key key2 string comment 'x' after id cascade;
alter table o2 set tblproperties('comment'='c', "EXTERNAL"="FALSE");
alter table o2 set serdeproperties('serialization.null.format'='', 'field.delim'='\u0001');
show partitions o2;
show partitions o2 partition(hour=1);
show tables like 'o*';
show tables in default 'o2|o';
desc o2 id;
insert overwrite table o2 partition(dt='c',hour=1) if not exists select 1,'k';
insert into o2 partition(DT="c",`hour`=1)(id) select 2;
insert overwrite table o2 partition(dt='d',hour=1) (select 3,'p');
with a as (select 1 x), b as (select * from a) from b insert into o2 partition(dt='e',hour=1) select x,'q';
analyze table o2 partition(dt,hour) compute statistics noscan;
truncate table o2 partition(dt='e');
select * from o2 order by id;
create table o3 stored as orc tblproperties('orc.compress'='SNAPPY') as with a as (select 1 x) select *
  from a;
create table if not exists o4 like o3 stored as textfile;
create view if not exists ov(a comment 'c') comment 'v' as (select id from o);
create or replace view ov as select id from o;
create temporary table o5 as select id from o limit 0;
create temporary macro sq(x int) x*x;
select sq(3);
create table o6(a int) row format delimited fields terminated by '\u0001' escaped by '\\' collection items
  terminated by '\002' lines terminated by '\n' stored as parquetfile;
create table o7(a int, b string) clustered by(a) sorted by(a desc) into 2 buckets skewed by(b) on('x')
  stored as rcfile;
create table `o8`(`_id` int, `a b` int, `$c` int);
create table o10(a int) row format delimited fields terminated by '||';
create table o11(a int) row format serde 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
  with serdeproperties('serialization.encoding'='GBK') tblproperties('transient_lastDdlTime'='1');
create schema if not exists s1 with dbproperties('a'='b');
drop schema if exists s1 cascade;
select 1 where 1=0;
select t.id from o t where t.ID=1 ORDER BY T.id;
select count(*) from o limit 1 offset 0;
