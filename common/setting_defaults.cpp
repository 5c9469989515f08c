#include "common/settings.h"

namespace hqlc {

const Properties& settingDefaults() {
  static const Properties kDefaults = {
      {"hive.autogen.columnalias.prefix.label", "_c"},
      {"hive.cbo.enable", "true"},
      {"hive.cli.errors.ignore", "false"},
      {"hive.cli.print.current.db", "false"},
      {"hive.cli.print.header", "false"},
      {"hive.default.fileformat", "TextFile"},
      {"hive.default.fileformat.managed", "none"},
      {"hive.default.rcfile.serde",
       "org.apache.hadoop.hive.serde2.columnar.LazyBinaryColumnarSerDe"},
      {"hive.default.serde", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"},
      {"hive.display.partition.cols.separately", "true"},
      {"hive.exec.compress.output", "false"},
      {"hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__"},
      {"hive.exec.drop.ignorenonexistent", "true"},
      {"hive.exec.dynamic.partition", "true"},
      {"hive.exec.dynamic.partition.mode", "strict"},
      {"hive.exec.max.dynamic.partitions", "1000"},
      {"hive.exec.max.dynamic.partitions.pernode", "100"},
      {"hive.exec.schema.evolution", "true"},
      {"hive.execution.engine", "mr"},
      {"hive.fileformat.check", "true"},
      {"hive.groupby.position.alias", "false"},
      {"hive.int.timestamp.conversion.in.seconds", "false"},
      {"hive.map.aggr", "true"},
      {"hive.materializedview.fileformat", "ORC"},
      {"hive.metastore.disallow.incompatible.col.type.changes", "true"},
      {"hive.insert.into.external.tables", "true"},
      {"hive.optimize.distinct.rewrite", "true"},
      {"hive.orderby.position.alias", "true"},
      {"hive.resultset.use.unique.column.names", "true"},
      {"hive.strict.checks.type.safety", "true"},
      {"hive.msck.path.validation", "throw"},
      {"hive.stats.autogather", "true"},
      {"hive.stats.column.autogather", "true"},
      {"hive.strict.checks.bucketing", "true"},
      {"hive.support.quoted.identifiers", "column"},
      {"hive.support.special.characters.tablename", "true"},
      {"hive.typecheck.on.insert", "true"},
      {"hive.variable.substitute", "true"},
      {"hive.variable.substitute.depth", "40"},
      {"hqlc.compile.tier", "auto"},
      {"hqlc.morsel.small", "false"},
      {"hqlc.optimizer.disable", ""},
      {"hqlc.spill.force", "false"},
      {"hqlc.strict.planner", "true"},
      {"hqlc.strict.text", "true"},
      {"hqlc.trash.max.bytes", "1073741824"},
      {"hqlc.trash.max.entries", "500"},
  };
  return kDefaults;
}

}  // namespace hqlc
