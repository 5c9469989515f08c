SET hiveconf:hive.execution.engine='tez'; -- finding
SET hive.execution.engine=presto; -- finding
SET hive.execution.engine=TEZ;
SET hive.exec.reducers.max=${n};
SET hivevar:hive.nothing=1;
SET hive.nothing;
SET hive.nothing=1; -- finding
SET hive.default.nulls.last=false;
SET hive.map.aggr.hash.percentmemory=0.5;
SET hive.server2.idle.session.timeout=7d;
SET hive.llap.some.newer.key=1;
