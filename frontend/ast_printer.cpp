#include "frontend/ast_printer.h"

#include <fmt/format.h>

#include "common/strings.h"
#include "frontend/printer/tree_writer.h"

namespace hqlc {
namespace {

using namespace ast;
using syntax::display;
using syntax::wordFor;

std::string_view word(TableKind kind) {
  return wordFor(kind, {"Table", "View", "MaterializedView"});
}
std::string_view word(ResourceKind kind) { return wordFor(kind, {"Jar", "File", "Archive"}); }

class StatementWriter : public syntax::TreeWriter {
 public:
  void statement(const Statement& statement) {
    std::visit([&](const auto& kind) { write(kind); }, statement.node);
  }

 private:
  using TreeWriter::field;

  // Parts

  void field(std::string_view label, const PartitionSpec& spec) {
    if (!spec) return;
    const Level level = node(label);
    for (const PartitionValue& key : spec) {
      const Level value = node(key.key.text, key.value ? spelling(key.comparison) : "");
      if (key.value) expression(*key.value);
    }
  }
  void field(std::string_view label, const ColumnDef& column) {
    const Level level =
        node(label, column.name.text + (column.typeSpan ? " " + column.type.toString() : ""));
    field("Comment", column.comment);
  }
  template <typename List>
  void each(std::string_view label, const List& list) {
    for (const auto& item : list) field(label, item);
  }
  void field(std::string_view label, const Constraint& constraint) {
    const Level level = node(
        label, wordFor(constraint.kind,
                       {"PRIMARY KEY", "FOREIGN KEY", "UNIQUE", "NOT NULL", "DEFAULT", "CHECK"}));
    field("Name", constraint.name);
    field("Columns", constraint.columns);
    field("References", constraint.referencedTable);
    field("ReferencedColumns", constraint.referencedColumns);
    field("Value", constraint.value.expr);
    if (constraint.enable) line(*constraint.enable ? "Enable" : "Disable");
    if (constraint.validate) line(*constraint.validate ? "Validate" : "NoValidate");
    if (constraint.rely) line(*constraint.rely ? "Rely" : "NoRely");
  }
  void field(std::string_view label, const Assignment& assignment) {
    field(fmt::format("{} {}", label, assignment.column.text), assignment.value);
  }
  void write(const Bucketing& bucketing) {
    const Level level = node("Buckets", std::to_string(bucketing.buckets));
    field("ClusteredBy", bucketing.columns);
    for (const SortColumn& column : bucketing.sortedBy)
      line("SortedBy", column.name.text + (column.descending ? " DESC" : ""));
  }
  void write(const Skew& skew) {
    const Level level = node("Skew");
    field("Columns", skew.columns);
    each("On", skew.values);
    flag("StoredAsDirectories", skew.storedAsDirectories);
  }
  void write(const FileFormat& format) {
    field("StoredAs", format.format);
    field("InputFormat", format.inputFormat);
    field("OutputFormat", format.outputFormat);
    field("Serde", format.serde);
    field("StoredBy", format.handler);
    field("HandlerProperty", format.handlerProperties);
  }
  void write(const Storage& storage) {
    field("RowFormat", storage.rowFormat);
    if (storage.fileFormat) write(*storage.fileFormat);
    field("Location", storage.location);
  }
  void write(const Principal& owner) { line("Owner", owner.kind + " " + owner.name.text); }

  // Rows

  void write(const QueryStatement& s) { query(*s.query); }
  void write(const Insert& s) {
    const Level level = node("Insert");
    field("With", s.with);
    field("From", s.from);
    for (const auto& [span, to, input] : s.branches) {
      const Level branch = node(to.kind == Destination::Kind::Result ? "Result"
                                : to.overwrite                       ? "Overwrite"
                                                                     : "Into",
                                display(to.table));
      field("Partition", to.partition);
      flag("IfNotExists", to.ifNotExists);
      field("Columns", to.columns.items);
      flag("Local", to.local);
      write(to.storage);
      query(*input);
    }
  }
  void write(const Update& s) {
    const Level level = node("Update", display(s.table));
    each("Set", s.assignments);
    field("Where", s.where.expr);
  }
  void write(const Delete& s) {
    const Level level = node("Delete", display(s.table));
    field("Where", s.where.expr);
  }
  void write(const Merge& s) {
    const Level level = node("Merge", display(s.table));
    field("Alias", s.alias);
    field("Using", s.source);
    field("On", s.on.expr);
    for (const Merge::When& when : s.whens) {
      const Level action = node(wordFor(when.action, {"Update", "Delete", "Insert"}));
      field("If", when.condition);
      each("Set", when.assignments);
      field("Values", when.values);
    }
  }
  void write(const Load& s) {
    const Level level = node("Load", display(s.table));
    field(s.local ? "LocalPath" : "Path", s.path);
    flag("Overwrite", s.overwrite);
    field("Partition", s.partition);
    field("InputFormat", s.inputFormat);
    field("Serde", s.serde);
  }
  void write(const Export& s) {
    const Level level = node("Export", display(s.table));
    field("Partition", s.partition);
    field("Path", s.path);
    field(s.metadataOnly ? "MetadataReplication" : "Replication", s.replication);
  }
  void write(const Import& s) {
    const Level level = node("Import", display(s.table));
    flag("External", s.external);
    field("Partition", s.partition);
    field("Path", s.path);
    field("Location", s.location);
  }
  void write(const Truncate& s) {
    const Level level = node("Truncate", display(s.table));
    field("Partition", s.partition);
    field("Columns", s.columns.items);
  }

  // Definitions

  void write(const CreateDatabase& s) {
    const Level level = node("CreateDatabase", s.name.text);
    flag("IfNotExists", s.ifNotExists);
    field("Comment", s.comment);
    field("Location", s.location);
    field("Property", s.properties);
  }
  void write(const AlterDatabase& s) {
    const Level level = node("AlterDatabase", s.name.text);
    field("Property", s.properties);
    if (s.owner) write(*s.owner);
    field("Location", s.location);
  }
  void write(const DropDatabase& s) {
    const Level level = node("DropDatabase", s.name.text);
    flag("IfExists", s.ifExists);
    flag("Cascade", s.cascade);
  }
  void write(const CreateTable& s) {
    const Level level = node("CreateTable", display(s.name));
    flag("Temporary", s.temporary);
    flag("External", static_cast<bool>(s.external));
    flag("Transactional", s.transactional);
    flag("IfNotExists", s.ifNotExists);
    field("Like", s.like);
    each("Column", s.columns);
    each("Constraint", s.constraints);
    field("Comment", s.comment);
    each("PartitionedBy", s.partitionedBy);
    if (s.bucketing) write(*s.bucketing);
    if (s.skew) write(*s.skew);
    write(s.storage);
    field("Property", s.properties);
    if (s.query) query(*s.query);
  }
  void write(const CreateView& s) {
    const Level level =
        node(s.materialized ? "CreateMaterializedView" : "CreateView", display(s.name));
    flag("OrReplace", s.orReplace);
    flag("IfNotExists", s.ifNotExists);
    flag("DisableRewrite", s.rewriteDisabled);
    each("Column", s.columns);
    field("Comment", s.comment);
    field("PartitionedOn", s.partitionedOn.items);
    write(s.storage);
    field("Property", s.properties);
    query(*s.definition.query);
  }
  void write(const DropTable& s) {
    const Level level = node(fmt::format("Drop{}", word(s.kind)), display(s.name));
    flag("IfExists", s.ifExists);
    flag("Purge", s.purge);
  }
  void write(const CreateFunction& s) {
    const Level level = node("CreateFunction", display(s.name));
    flag("Temporary", s.temporary);
    field("Class", s.className);
    for (const auto& resource : s.resources) field(word(resource.kind), resource.path);
  }
  void write(const DropFunction& s) {
    const Level level = node("DropFunction", display(s.name));
    flag("Temporary", s.temporary);
    flag("IfExists", s.ifExists);
  }
  void write(const CreateMacro& s) {
    const Level level = node("CreateMacro", s.name.text);
    for (const TypedName& parameter : s.parameters)
      line("Parameter", parameter.name.text + " " + parameter.type.toString());
    expression(*s.body.expr);
  }
  void write(const DropMacro& s) {
    const Level level = node("DropMacro", s.name.text);
    flag("IfExists", s.ifExists);
  }

  // ALTER TABLE

  void write(const AlterTable& s) {
    const Level level = node(fmt::format("Alter{}", word(s.kind)), display(s.name));
    field("Partition", s.partition);
    std::visit([&](const auto& action) { write(action); }, s.action);
  }
  void write(alter::Simple action) {
    line(wordFor(action, {"NotClustered", "NotSorted", "NotSkewed", "NotStoredAsDirectories",
                          "Touch", "Archive", "Unarchive", "Concatenate", "UpdateColumns",
                          "EnableRewrite", "DisableRewrite", "Rebuild"}));
  }
  void write(const alter::Rename& a) { field("RenameTo", a.to); }
  void write(const alter::RenamePartition& a) { field("RenameTo", a.to); }
  void write(const alter::SetProperties& a) { field("SetProperty", a.properties); }
  void write(const alter::UnsetProperties& a) {
    field(a.ifExists ? "UnsetPropertyIfExists" : "UnsetProperty", a.properties);
  }
  void write(const alter::AddColumns& a) {
    const Level level =
        node(a.replace ? "ReplaceColumns" : "AddColumns", a.cascade ? "CASCADE" : "");
    each("Column", a.columns);
  }
  void write(const alter::ChangeColumn& a) {
    const Level level = node("ChangeColumn", a.oldName.text);
    field("To", a.column);
    each("Constraint", a.constraints);
    flag("First", a.first);
    field("After", a.after);
    flag("Cascade", a.cascade);
  }
  void write(const alter::ChangePartitionColumn& a) { field("ChangePartitionColumn", a.column); }
  void write(const alter::AddPartitions& a) {
    flag("IfNotExists", a.ifNotExists);
    for (const auto& partition : a.partitions) {
      field("AddPartition", partition.spec);
      field("Location", partition.location);
    }
  }
  void write(const alter::DropPartitions& a) {
    flag("IfExists", a.ifExists);
    each("DropPartition", a.partitions);
    flag("Purge", a.purge);
  }
  void write(const alter::ExchangePartition& a) {
    field("ExchangePartition", a.partition);
    field("With", a.source);
  }
  void write(const alter::SetSerde& a) {
    field("SetSerde", a.serde);
    field("SetSerdeProperty", a.properties);
  }
  void write(const alter::SetFileFormat& a) { write(a.format); }
  void write(const alter::SetLocation& a) { field("SetLocation", a.location); }
  void write(const alter::SetOwner& a) { write(a.owner); }
  void write(const alter::SetBucketing& a) { write(a.bucketing); }
  void write(const alter::SetSkew& a) { write(a.skew); }
  void write(const alter::SetSkewedLocations& a) {
    for (const auto& entry : a.locations) {
      field("SkewedValue", entry.values);
      field("Location", entry.location);
    }
  }
  void write(const alter::AddConstraint& a) { field("AddConstraint", a.constraint); }
  void write(const alter::DropConstraint& a) { field("DropConstraint", a.name); }
  void write(const alter::UpdateStatistics& a) {
    const Level level = node("UpdateStatistics", a.column.text);
    field("Property", a.properties);
  }
  void write(const alter::SetQuery& a) { query(*a.definition.query); }
  void write(const alter::Compact& a) {
    field("Compact", a.type);
    flag("Wait", a.wait);
    field("Property", a.properties);
  }

  // Questions and upkeep

  void write(const Show& s) {
    const Level level =
        node("Show",
             wordFor(s.kind, {"DATABASES", "TABLES", "VIEWS", "MATERIALIZED VIEWS", "COLUMNS",
                              "FUNCTIONS", "PARTITIONS", "CREATE DATABASE", "CREATE TABLE", "TABLE",
                              "TBLPROPERTIES", "CONF", "LOCKS", "COMPACTIONS", "TRANSACTIONS"}));
    flag("Extended", s.extended);
    field("Database", s.database);
    field("Table", s.table);
    field("Pattern", s.pattern);
    field("Partition", s.partition);
  }
  void write(const Describe& s) {
    const Level level = node(wordFor(s.kind, {"Describe", "DescribeDatabase", "DescribeFunction"}),
                             display(s.name));
    flag("Extended", s.extended);
    flag("Formatted", s.formatted);
    field("Partition", s.partition);
    field("Column", s.column);
  }
  void write(const Analyze& s) {
    const Level level = node("Analyze", display(s.table));
    field("Partition", s.partition);
    flag("NoScan", s.noScan);
    flag("CacheMetadata", s.cacheMetadata);
    flag("ForColumns", s.forColumns);
    field("Columns", s.columns);
  }
  void write(const Msck& s) {
    const Level level = node("Msck", display(s.table));
    flag("Repair", s.repair);
    line(wordFor(s.mode, {"Add", "Drop", "Sync"}));
    each("Partition", s.partitions);
  }
  void write(const Explain& s) {
    const Level level = node("Explain", join(s.options, " "));
    statement(*s.statement);
  }
  void write(const Administration& s) {
    const Level level = node("Administration", s.command);
    field("Table", s.table);
    field("Partition", s.partition);
    field("Names", s.names);
  }
  void write(const Use& s) { field("Use", s.database); }
  void write(const Transaction& s) {
    line(wordFor(s.kind,
                 {"StartTransaction", "Commit", "Rollback", "AutocommitOn", "AutocommitOff"}));
  }

  // Commands

  void write(const Set& s) {
    const Level level = node("Set", s.key.value);
    field("Value", s.value);
  }
  void write(const Reset& s) {
    const Level level = node("Reset");
    each("Key", s.keys);
  }
  void write(const ResourceCommand& s) {
    const Level level = node(wordFor(s.action, {"Add", "List", "Delete"}), word(s.kind));
    each("Path", s.paths);
  }
  void write(const Dfs& s) {
    const Level level = node("Dfs");
    each("Argument", s.arguments);
  }
  void write(const Shell& s) { field("Shell", s.command); }
  void write(const SourceCommand& s) { field("Source", s.path); }
  void write(const Quit&) { line("Quit"); }
  void write(const OpaqueStatement&) { line("Opaque"); }
};

}  // namespace

std::string printAst(const Statement& statement) {
  StatementWriter writer;
  writer.statement(statement);
  return writer.take();
}

}  // namespace hqlc
