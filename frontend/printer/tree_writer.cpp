// Prints names, expressions and queries.
#include "frontend/printer/tree_writer.h"

#include <fmt/format.h>

#include "common/overloaded.h"
#include "common/strings.h"

namespace hqlc::syntax {
namespace {

using namespace ast;

// Past this the lines of a very deep tree stop moving right, which keeps the output linear.
constexpr size_t kDeepestIndent = 100;

std::string quoted(std::string_view text) { return fmt::format("{:?}", text); }

std::string joined(const std::vector<Name>& names, std::string_view separator) {
  std::vector<std::string> texts;
  for (const Name& name : names) texts.push_back(name.text);
  return join(texts, separator);
}

std::string heading(const Literal& literal) {
  if (literal.kind == LiteralKind::Null) return "Null";
  const std::string_view kind = wordFor(
      literal.kind, {"Null", "Boolean", "Integer", "TinyInt", "SmallInt", "BigInt", "Number",
                     "Double", "Decimal", "String", "Date", "Timestamp", "TimestampLocalTz"});
  return fmt::format("{} {}", kind,
                     literal.kind >= LiteralKind::String ? quoted(literal.text) : literal.text);
}
std::string heading(const Opaque& opaque) { return "Opaque " + opaque.text; }
std::string heading(const ColumnRef& column) { return "Column " + joined(column.parts, "."); }
std::string heading(const Star& star) {
  return star.qualifier.empty() ? "Star" : "Star " + joined(star.qualifier, ".");
}
std::string heading(const FieldAccess& access) { return "Field " + access.field.text; }
std::string heading(const Operation& operation) {
  return fmt::format("{}{}", operation.negated ? "NOT " : "", spelling(operation.op));
}
std::string heading(const Call& call) {
  return fmt::format("Call {}{}{}", display(call.function), call.star ? "(*)" : "",
                     call.distinct ? " DISTINCT" : "");
}
std::string heading(const Cast& cast) { return "Cast " + cast.type.toString(); }
std::string heading(const Case& choice) { return choice.operand ? "Case of" : "Case"; }
std::string heading(const Interval& interval) {
  return fmt::format("Interval {}",
                     wordFor(interval.unit, {"year to month", "day to second", "year", "month",
                                             "day", "hour", "minute", "second"}));
}
std::string heading(const Subquery& subquery) {
  return fmt::format("{}{}", subquery.negated ? "NOT " : "",
                     wordFor(subquery.kind, {"Subquery", "EXISTS", "IN"}));
}

std::string describe(const FrameBound& bound) {
  return fmt::format(
      fmt::runtime(wordFor(bound.kind, {"unbounded preceding", "{} preceding", "current row",
                                        "{} following", "unbounded following"})),
      bound.offset);
}

}  // namespace

std::string display(const QualifiedName& name) {
  return name.database ? name.database.text + "." + name.name.text : name.name.text;
}

void TreeWriter::line(std::string_view label, std::string_view detail) {
  out_.append(2 * std::min(depth_, kDeepestIndent), ' ').append(label);
  if (!detail.empty()) out_.append(" ").append(detail);
  out_ += '\n';
}

TreeWriter::Level TreeWriter::node(std::string_view label, std::string_view detail) {
  line(label, detail);
  return Level(depth_);
}

void TreeWriter::flag(std::string_view label, bool isSet) {
  if (isSet) line(label);
}

void TreeWriter::field(std::string_view label, const Name& name) {
  if (name) line(label, name.text);
}

void TreeWriter::field(std::string_view label, const QualifiedName& name) {
  if (name) line(label, display(name));
}

void TreeWriter::field(std::string_view label, const Text& text) {
  if (text) line(label, quoted(text.value));
}

void TreeWriter::field(std::string_view label, const std::vector<Name>& names) {
  if (!names.empty()) line(label, joined(names, ", "));
}

void TreeWriter::field(std::string_view label, const Clause<Property>& properties) {
  for (const auto& [key, value] : properties)
    line(label, quoted(key.value) + (value ? " = " + quoted(value.value) : ""));
}

void TreeWriter::field(std::string_view label, const ExprPtr& expr) {
  if (!expr) return;
  const Level level = node(label);
  expression(*expr);
}

void TreeWriter::field(std::string_view label, const ExprList& list) {
  if (list.empty()) return;
  const Level level = node(label);
  for (const ExprPtr& expr : list) expression(*expr);
}

void TreeWriter::field(std::string_view label, const Clause<SortKey>& keys) {
  for (const SortKey& key : keys) {
    field(fmt::format("{}{}{}", label, key.descending ? " DESC" : "",
                      wordFor(key.nulls, {"", " NULLS FIRST", " NULLS LAST"})),
          key.expr);
  }
}

void TreeWriter::field(std::string_view label, const std::optional<RowFormat>& format) {
  if (!format) return;
  const Level level = node(label);
  field("Serde", format->serde);
  field("Property", format->serdeProperties);
  field("Fields", format->fieldDelimiter);
  field("Escape", format->escape);
  field("Items", format->itemDelimiter);
  field("Keys", format->keyDelimiter);
  field("Lines", format->lineDelimiter);
  field("Null", format->nullText);
}

void TreeWriter::field(std::string_view label, const SourcePtr& from) {
  if (!from) return;
  const Level level = node(label);
  source(*from);
}

void TreeWriter::field(std::string_view label, const Clause<Cte>& ctes) {
  for (const Cte& cte : ctes) {
    const Level level = node(label, cte.name.text);
    query(*cte.query);
  }
}

void TreeWriter::expression(const Expr& expr) {
  const Level level = node(std::visit([](const auto& kind) { return heading(kind); }, expr.node));
  if (const auto* call = expr.as<Call>(); call && call->over) {
    for (const ExprPtr& argument : call->arguments) expression(*argument);
    const Level over = node("Over");
    window(*call->over);
    return;
  }
  forEachChild(expr, [&](const Expr& child) { expression(child); });
  if (const auto* subquery = expr.as<Subquery>()) query(*subquery->query);
}

void TreeWriter::window(const Window& window) {
  field("Window", window.base);
  field("PartitionBy", window.partitionBy.items);
  field("OrderBy", window.orderBy);
  if (const auto& frame = window.frame)
    line(frame->rows ? "Rows" : "Range", describe(frame->start) + " to " + describe(frame->end));
}

void TreeWriter::query(const Query& query) {
  const Level level = node("Query");
  field("With", query.with);
  if (const auto* block = query.as<Select>()) {
    select(*block);
  } else if (const auto* operation = query.as<SetOperation>()) {
    const Level branches =
        node(wordFor(operation->op, {"Union", "Intersect", "Except"}), operation->all ? "ALL" : "");
    for (const QueryPtr& branch : operation->branches) this->query(*branch);
  } else {
    for (const Values::Row& row : query.as<Values>()->rows) field("Row", row.values);
  }
  field("OrderBy", query.orderBy);
  field("ClusterBy", query.clusterBy.items);
  field("DistributeBy", query.distributeBy.items);
  field("SortBy", query.sortBy);
  if (query.limit) line("Limit", std::to_string(query.limit->count));
  if (query.limit && query.limit->offset != 0) line("Offset", std::to_string(query.limit->offset));
}

void TreeWriter::select(const Select& select) {
  for (const Hint& hint : select.hints)
    line("Hint", fmt::format("{}({})", hint.name.text, joined(hint.arguments, ", ")));
  {
    const Level level = node("Select", select.distinct ? "DISTINCT" : "");
    for (const SelectItem& item : select.items) {
      if (item.aliases.empty()) {
        expression(*item.expr);
      } else {
        field("As " + joined(item.aliases, ", "), item.expr);
      }
    }
  }
  if (select.transform) transform(*select.transform);
  field("From", select.from);
  lateralViews(select.lateralViews);
  field("Where", select.where.expr);
  if (const auto& group = select.groupBy) {
    const Level level = node("GroupBy", wordFor(group->kind, {"", "ROLLUP", "CUBE", "SETS"}));
    for (const ExprPtr& key : group->keys) expression(*key);
    for (const ExprList& set : group->sets) {
      const Level keys = node("Set");
      for (const ExprPtr& key : set) expression(*key);
    }
  }
  field("Having", select.having.expr);
  for (const NamedWindow& named : select.windows) {
    const Level level = node("Window", named.name.text);
    window(named.window);
  }
  field("Qualify", select.qualify.expr);
}

void TreeWriter::transform(const Transform& transform) {
  const Level level = node("Transform", quoted(transform.script.value));
  field("InputFormat", transform.inputFormat);
  field("RecordWriter", transform.recordWriter);
  for (const TypedName& output : transform.outputs)
    line("Output", output.name.text + " " + output.type.toString());
  field("OutputFormat", transform.outputFormat);
  field("RecordReader", transform.recordReader);
}

void TreeWriter::source(const Source& source) {
  std::visit(
      Overloaded{[&](const TableSource& named) { table(named); },
                 [&](const SubquerySource& subquery) {
                   query(*subquery.query);
                   field("Columns", subquery.columns);
                 },
                 [&](const FunctionSource& function) {
                   const Level level = node("TableFunction", function.function.text);
                   field("On", function.input);
                   window(function.partitioning);
                   for (const auto& argument : function.arguments)
                     field(argument.name.text, argument.value);
                 },
                 [&](const Join& join) {
                   this->source(*join.first);
                   for (const JoinStep& step : join.steps) {
                     const Level level = node(
                         "Join", wordFor(step.kind, {"INNER", "CROSS", "COMMA", "LEFT", "RIGHT",
                                                     "FULL", "LEFT SEMI", "LEFT ANTI"}));
                     this->source(*step.right);
                     field("On", step.on.expr);
                     field("Using", step.usingColumns.items);
                   }
                 },
                 [&](const UniqueJoin& join) {
                   for (const UniqueJoin::Input& input : join.inputs) {
                     const Level level = node("UniqueJoin", input.preserve ? "PRESERVE" : "");
                     this->source(*input.source);
                     field("Keys", input.keys);
                   }
                 }},
      source.node);
  field("Alias", source.alias);
  lateralViews(source.lateralViews);
}

void TreeWriter::table(const TableSource& table) {
  const Level level = node("Table", display(table.table));
  field("Property", table.properties);
  if (const auto& sample = table.sample; sample && sample->kind == TableSample::Kind::Bucket) {
    line("Sample", fmt::format("bucket {} of {}", sample->bucket, sample->buckets));
    field("On", sample->on);
  } else if (sample) {
    line("Sample", fmt::format("{} {}", sample->amount,
                               wordFor(sample->kind, {"", "percent", "rows", "bytes"})));
  }
}

void TreeWriter::lateralViews(const std::vector<LateralView>& views) {
  for (const LateralView& view : views) {
    const Level level = node(view.outer ? "LateralView OUTER" : "LateralView", view.alias.text);
    expression(*view.call);
    field("Columns", view.columns);
  }
}

}  // namespace hqlc::syntax
