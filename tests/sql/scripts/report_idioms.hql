-- Everyday statements, with the output of Apache Hive 2.3.9.
create table logins(uid string, dt string, amt decimal(10,2), tags string);
insert into logins values ('a','2020-06-01',10,'x,y'),('a','2020-06-02',20,'y'),('a','2020-06-03',null,''),('a','2020-06-05',5.55,null),('b','2020-06-01',7,'z'),('b','2020-06-03',7,'x');
select uid, min(dt), count(1) cnt
  from (select uid, dt, date_sub(dt, row_number() over(partition by uid order by dt)) grp from logins) t
  group by uid, grp having cnt>=2;
select uid, dt, sum(amt) over(distribute by uid sort by dt), lag(dt,1,'1970-01-01') over w,
  lead(amt,1,0) over w, last_value(amt,true) over w, ntile(2) over w,
  round(amt/sum(amt) over(partition by uid)*100,2) from logins window w as (partition by uid order by dt)
  order by uid, dt;
select uid, concat(round(sum(amt)/sum(sum(amt)) over()*100,2),'%'), rank() over(order by sum(amt) desc),
  count(distinct dt)/count(*), percentile(cast(amt as bigint),0.5),
  percentile_approx(cast(amt as double),array(0.5,0.9)) from logins group by uid order by uid;
select nvl(uid,'合计') u, sum(amt) from logins group by uid with rollup order by u;
select tag, count(*), concat_ws('|',sort_array(collect_list(uid))) from logins
  lateral view outer explode(split(tags,',')) tmp as tag group by tag order by tag;
select uid, max(case dt when '2020-06-01' then amt else 0 end) `d1`, sum(if(dt='2020-06-03',1,0)) d3,
  str_to_map(concat_ws(',',sort_array(collect_set(concat(dt,':',amt)))))['2020-06-01'] from logins
  group by uid order by uid;
select k, v from logins lateral view explode(map('amt',amt,'one',1)) m as k, v
  where uid='b' and dt='2020-06-01';
select stack(2,'a',1,'b',2) as (k,v);
select recent, count(distinct uid) from logins lateral view explode(array(1,7)) tmp as recent
  where dt>=date_add('2020-06-05',-recent+1) group by recent order by recent;
select max(struct(dt,amt)).col2, max(named_struct('d',dt,'u',uid)).u, collect_list(dt)[0],
  size(collect_set(uid)), array_contains(collect_set(uid),'a') from logins;
select a.dt, count(b.uid)/count(a.uid) from logins a
  left join logins b on a.uid=b.uid and b.dt=date_add(a.dt,1) group by a.dt order by a.dt;
select distinct uid, count(distinct dt) over(partition by uid),
  size(collect_set(tags) over(partition by uid)), first_value(dt) over(partition by uid order by dt desc)
  from logins order by uid;
select uid, dt from logins order by uid desc, dt limit 1,2;
select substr(dt,1,7) m, count(*) from logins group by substr(dt,1,7) order by m;
select uid from logins where amt <> '' or !(tags is null) and uid == 'b' order by uid;
select concat('a',null), concat_ws('-','a',null,'b'), concat(1,2.50,true), nvl('',1), split('a|b','|'),
  split('a.b','.'), split('a,,',','), substr('abc',0,2), substr('abc',-2), substring_index('a.b.c','.',-1),
  find_in_set('b','a,b'), 'a'||'b', repeat('0',3), lpad(5,2,0), replace('a-b','-',''),
  regexp_extract('abc123','[0-9]+',0), greatest(1,null), size(null);
create table zip(id string, name string, start_date string, end_date string) partitioned by (dt string)
  stored as orc;
set hive.exec.dynamic.partition.mode=nonstrict;
insert into zip partition(dt) select uid, 'old', '2020-06-01', '9999-99-99', '9999-99-99' from logins
  group by uid;
with tmp as (select old.id old_id, old.name old_name, old.start_date old_start, old.end_date old_end,
  new.id new_id, new.name new_name from (select * from zip where dt='9999-99-99') old
  full outer join (select 'a' id, 'new' name union all select 'c','new') new on old.id=new.id)
insert overwrite table zip partition(dt)
select nvl(new_id,old_id), nvl(new_name,old_name), if(new_id is null,old_start,'2020-06-15'), '9999-99-99',
  '9999-99-99' dt from tmp
union all
select old_id, old_name, old_start, cast(date_add('2020-06-15',-1) as string),
  cast(date_add('2020-06-15',-1) as string) dt from tmp where new_id is not null and old_id is not null;
select * from zip order by id, start_date;
show partitions zip;
select * from zip where dt in (select max(dt) from zip) order by id;
select 1 a, null b union all select 2.5, 'x' order by a;
select if(1=1,1,'a'), case when true then 1 else 2.5 end, coalesce(null,1,'a'),
  nvl(cast(null as decimal(5,2)),0);
select case when true then 1 else 'a' end;
