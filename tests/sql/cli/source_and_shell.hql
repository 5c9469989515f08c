SET hive.cli.errors.ignore=true;
SOURCE ${here}/sets_day.sql;
!echo ${day} $HOME;
SOURCE ${here}/sources_itself.sql;
SOURCE missing.sql;
!false;
ADD JAR /opt/a.jar /opt/b.jar;
DELETE JAR /opt/a.jar;
LIST JARS;
