SOURCE ${here}/sources_itself.sql;
