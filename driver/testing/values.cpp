#include "driver/testing/values.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/strings.h"
#include "common/values/convert.h"
#include "common/values/nested.h"
#include "common/values/text.h"
#include "common/values/utf8.h"

namespace hqlc::testing {
namespace {

size_t indexOf(std::string_view what, const Node& name, const std::vector<Field>& fields) {
  std::vector<std::string> names;
  for (const Field& field : fields) {
    if (equalsIgnoreCase(field.name, trim(name.text))) return names.size();
    names.push_back(field.name);
  }
  if (name.text.find_first_of(";\t|") != std::string::npos)
    refuse(name.span, "unknown {} '{}'; for a CSV file without commas, give `separator`", what,
           name.text);
  refuseUnknown(what, name, names);
}

/// Whether a number is written in plain digits, with no more decimals than the scale keeps.
bool fitsScale(std::string_view text, size_t scale) {
  const size_t point = text.find('.');
  return text.find_first_of("eE") == std::string_view::npos &&
         (point == std::string_view::npos || text.find_last_not_of('0') - point <= scale);
}

/// Hive reads February 30 as a day in March, and a date with a time as the date.
bool readsBack(std::string_view text, const Value& value) {
  const std::string printed = toText(value);
  if (value.type().is(TypeKind::Date)) return text == printed;
  if (text.size() > 10 && text[10] == 'T')
    return readsBack(std::string(text).replace(10, 1, " "), value);
  const auto isZeros = [](std::string_view rest) {
    return rest.find_first_not_of("0:. ") == std::string_view::npos;
  };
  const size_t shared = std::min(text.size(), printed.size());
  return printed.starts_with(text.substr(0, shared)) && isZeros(text.substr(shared)) &&
         isZeros(std::string_view(printed).substr(shared));
}

/// NULL if the text is not exactly a value of the type.
Value primitiveOf(std::string_view text, const Type& type) {
  if (type.physical() == Physical::Bytes) {
    const std::string_view kept = type.is(TypeKind::Char) ? withoutPadding(text) : text;
    const Datum datum = parseText(type, kept);
    return datum.bytes() == kept ? Value(type, datum) : Value(type);
  }
  text = trim(text);
  if ((type.isInteger() || type.is(TypeKind::Decimal)) && !fitsScale(text, type.scale()))
    return Value(type);
  Datum datum = parseText(type, text);
  if (type.is(TypeKind::Timestamp)) {
    const std::optional<Int128> time = timestampFromText(text);
    datum = time ? integerDatum(*time) : Datum();
  }
  const Value value(type, datum);
  const bool isCalendar = type.is(TypeKind::Date) || type.is(TypeKind::Timestamp);
  return isCalendar && !value.isNull() && !readsBack(text, value) ? Value(type) : value;
}

/// A struct's cells in the order of its fields.
std::vector<const Node*> membersOfStruct(const Node& cell, const Type& type) {
  std::vector<const Node*> members(type.fields().size());
  for (size_t i = 0; i < cell.keys.size(); ++i)
    members[indexOf("field", cell.keys[i], type.fields())] = &cell.items[i];
  return members;
}

Value nestedOf(const Node& cell, const Type& type) {
  const bool isArray = type.is(TypeKind::Array);
  if (!cell.is(isArray ? Node::Kind::List : Node::Kind::Map))
    refuse(cell.span, "expected {} for {}", isArray ? "[a, b]" : "{key: value}", type);
  NestedBuilder builder;
  const auto add = [&](const Node* member, const Type& memberType) {
    const Value value = valueOf(member, memberType);
    builder.add(value.datum(), memberType);
  };
  if (type.is(TypeKind::Struct)) {
    const std::vector<const Node*> members = membersOfStruct(cell, type);
    for (size_t i = 0; i < members.size(); ++i) add(members[i], type.fields()[i].type);
  } else if (type.is(TypeKind::Union)) {
    const int64_t tag = cell.keys.size() == 1 ? toInteger(cell.keys[0].text).value_or(-1) : -1;
    if (tag < 0 || tag >= std::ssize(type.fields()))
      refuse(cell.span, "expected {{TAG: value}} for {}", type);
    add(cell.keys.data(), TypeKind::Int);
    add(cell.items.data(), type.fields()[tag].type);
  } else {
    for (size_t i = 0; i < cell.items.size(); ++i) {
      if (!isArray) add(&cell.keys[i], type.key());
      add(&cell.items[i], isArray ? type.element() : type.value());
    }
  }
  Arena arena;
  return {type, builder.finish(arena)};
}

std::string adviceFor(const Type& type) {
  if (type.is(TypeKind::Date)) return "write a date as 2024-05-01";
  if (type.is(TypeKind::Timestamp)) return "write a timestamp as 2024-05-01 13:00:00";
  if (type.is(TypeKind::Boolean)) return "write true or false";
  return type.isNumeric() ? "write plain digits that fit without rounding, such as -1234.5" : "";
}

/// The written columns, or else all but the partition's.
std::vector<size_t> chooseColumns(const WrittenRows& written, const std::vector<Field>& columns) {
  std::vector<size_t> chosen;
  const auto choose = [&](const Node& name) {
    const size_t index = indexOf("column", name, columns);
    if (std::find(chosen.begin(), chosen.end(), index) != chosen.end())
      refuse(name.span, "the column '{}' is given twice", columns[index].name);
    chosen.push_back(index);
  };
  for (const Node* name : written.columns) choose(*name);
  if (written.partition != nullptr) {
    for (const Node& name : written.partition->keys) choose(name);
  }
  if (!written.columns.empty()) return chosen;
  std::vector<size_t> all;
  for (size_t index = 0; index < columns.size(); ++index) {
    if (std::find(chosen.begin(), chosen.end(), index) == chosen.end()) all.push_back(index);
  }
  all.insert(all.end(), chosen.begin(), chosen.end());
  return all;
}

}  // namespace

Value valueOf(const Node* cell, const Type& type) {
  if (cell == nullptr || cell->is(Node::Kind::Null)) return Value(type);
  if (type.isNested())
    return cell->is(Node::Kind::Text) ? nestedOf(parseEmbedded(*cell), type)
                                      : nestedOf(*cell, type);
  if (!cell->is(Node::Kind::Text)) {
    throw Error({.span = cell->span,
                 .message = fmt::format("expected a single value for {}", type),
                 .help = type.isText() ? "put JSON text in single quotes" : ""});
  }
  Value value = primitiveOf(cell->text, type);
  if (!value.isNull()) return value;
  throw Error({.span = cell->span,
               .message = fmt::format("'{}' is not a value of type {}", cell->text, type),
               .help = adviceFor(type)});
}

TypedRows typeRows(const WrittenRows& written, const std::vector<Field>& columns) {
  TypedRows typed{chooseColumns(written, columns)};
  const size_t width =
      typed.columns.size() - (written.partition != nullptr ? written.partition->keys.size() : 0);
  const auto typeAt = [&](size_t place) -> const Type& {
    return columns[typed.columns[place]].type;
  };
  for (size_t place = width; place < typed.columns.size(); ++place)
    typed.partition.push_back(valueOf(&written.partition->items[place - width], typeAt(place)));
  for (size_t index = 0; index < written.rows.size(); ++index) {
    const std::vector<const Node*>& cells = written.rows[index];
    if (cells.size() != width) {
      std::vector<std::string> names(width);
      for (size_t place = 0; place < width; ++place)
        names[place] = columns[typed.columns[place]].name;
      refuse(written.rowSpans[index], "expected {} values ({}), not {}", width, join(names, ", "),
             cells.size());
    }
    Row& row = typed.rows.emplace_back();
    for (size_t place = 0; place < width; ++place)
      row.push_back(valueOf(cells[place], typeAt(place)));
    row.insert(row.end(), typed.partition.begin(), typed.partition.end());
  }
  return typed;
}

std::vector<Field> fieldsOf(const Table& table) {
  std::vector<Field> fields;
  for (const auto* columns : {&table.columns(), &table.partitionKeys}) {
    for (const Column& column : *columns) fields.push_back({column.name, column.type});
  }
  return fields;
}

}  // namespace hqlc::testing
