#include "common/catalog/avro_schema.h"

#include <cstdio>
#include <nlohmann/json.hpp>

#include "common/diagnostic.h"
#include "common/strings.h"
#include "common/values/nested.h"
#include "common/values/text.h"
#include "common/values/utf8.h"

namespace hqlc {
namespace {

using Json = nlohmann::ordered_json;
using Kind = AvroSchema::Kind;

constexpr size_t kMaxDepth = 200;
constexpr size_t kMaxNodes = 1'000'000;

struct Primitive {
  std::string_view name;
  Kind kind;
  TypeKind type;
};
constexpr Primitive kPrimitives[] = {
    {"null", Kind::Null, TypeKind::Null},     {"boolean", Kind::Boolean, TypeKind::Boolean},
    {"int", Kind::Int, TypeKind::Int},        {"long", Kind::Long, TypeKind::BigInt},
    {"float", Kind::Float, TypeKind::Float},  {"double", Kind::Double, TypeKind::Double},
    {"bytes", Kind::Bytes, TypeKind::Binary}, {"string", Kind::String, TypeKind::String},
};

[[noreturn]] void failSchema(std::string_view why) {
  reject(0, "the Avro schema is not valid: {}", why);
}

int64_t numberAt(const Json& object, const char* key, int64_t least, int64_t most) {
  const Json& value = object.at(key);
  // Hive takes a length in quotes, but no other number.
  const bool isQuoted = value.is_string() && std::string_view(key) == "maxLength";
  const auto number = toInteger(isQuoted ? value.get<std::string>() : value.dump());
  if (!number || *number < least || *number > most) {
    reject(0, "the Avro schema is not valid: {} must be a number from {} to {}", key, least, most);
  }
  return *number;
}

void applyLogicalType(AvroSchema& schema, const Json& json) {
  const std::string logical = toLower(json.value("logicalType", ""));
  if (logical == "decimal" && (schema.kind == Kind::Bytes || schema.kind == Kind::Fixed)) {
    const int64_t precision = numberAt(json, "precision", 1, Type::kMaxPrecision);
    schema.type = Type::decimal(precision,
                                json.contains("scale") ? numberAt(json, "scale", 0, precision) : 0);
  } else if (logical == "char" && schema.kind == Kind::String) {
    schema.type = Type::fixedChar(numberAt(json, "maxLength", 1, 255));
  } else if (logical == "varchar" && schema.kind == Kind::String) {
    schema.type = Type::varchar(numberAt(json, "maxLength", 1, 65535));
  } else if (logical == "date" && schema.kind == Kind::Int) {
    schema.type = TypeKind::Date;
  } else if (logical.find("timestamp-") != std::string::npos && schema.kind == Kind::Long) {
    // Hive declares the finer units as BIGINT, though a TIMESTAMP column may read them.
    if (logical == "timestamp-millis") schema.type = TypeKind::Timestamp;
    schema.nanosPerTick = logical.ends_with("millis")   ? 1'000'000
                          : logical.ends_with("micros") ? 1'000
                                                        : 1;
    schema.isInstant = !logical.starts_with("local");
  }
}

Type typeOfUnion(const AvroSchema& schema) {
  std::vector<Type> alternatives;
  for (const AvroMember& branch : schema.members) {
    if (branch.schema->kind != Kind::Null) alternatives.push_back(branch.schema->type);
  }
  if (alternatives.size() > 1) return Type::unionOf(alternatives);
  return alternatives.empty() ? TypeKind::Null : alternatives[0];
}

Datum defaultOf(const Type& type, const Json& json, Arena& arena);

Datum nestedDefaultOf(const Type& type, const Json& json, Arena& arena) {
  NestedBuilder builder;
  const auto add = [&](const Type& member, const Json& value) {
    builder.add(defaultOf(member, value, arena), member);
  };
  if (type.is(TypeKind::Union)) {
    builder.add(Datum::of(int32_t{0}), Physical::Int32);
    add(type.element(), json);
  } else if (type.is(TypeKind::Array) && json.is_array()) {
    for (const Json& element : json) add(type.element(), element);
  } else if (type.is(TypeKind::Map) && json.is_object()) {
    for (const auto& entry : json.items()) {
      builder.addRaw(entry.key());
      add(type.value(), entry.value());
    }
  } else if (type.is(TypeKind::Struct) && json.is_object()) {
    Json byName = Json::object();
    for (const auto& entry : json.items()) byName[toLower(entry.key())] = entry.value();
    for (const Field& field : type.fields()) add(field.type, byName[field.name]);
  } else {
    return {};
  }
  return builder.finish(arena);
}

Datum defaultOf(const Type& type, const Json& json, Arena& arena) {
  if (json.is_null()) return {};
  if (type.isNested()) return nestedDefaultOf(type, json, arena);
  if (type.isTemporal() && json.is_number_integer()) {
    return integerDatum(Int128{json.get<int64_t>()} * (type.is(TypeKind::Date) ? 1 : 1'000'000));
  }
  const std::string text = json.is_string() ? json.get<std::string>() : json.dump();
  if (!type.is(TypeKind::Binary) && !(type.is(TypeKind::Decimal) && json.is_string())) {
    return parseText(type, arena.copy(text));
  }
  // Each character stands for one byte.
  std::string bytes;
  for (size_t at = 0; at < text.size();) bytes += static_cast<char>(readCharacter(text, at));
  if (type.is(TypeKind::Binary)) return Datum::ofBytes(arena.copy(bytes));
  __int128 unscaled = !bytes.empty() && (bytes[0] & 0x80) != 0 ? -1 : 0;
  for (const char byte : bytes) unscaled = unscaled << 8 | static_cast<uint8_t>(byte);
  return Datum::of(unscaled);
}

class SchemaParser {
 public:
  AvroSchemaPtr parse(const Json& json, const std::string& space) {
    if (json.is_string()) return byName(json.get<std::string>(), space);
    if (json.is_array()) return parseUnion(json, space);
    if (!json.at("type").is_string()) return parse(json.at("type"), space);
    const std::string type = json.at("type").get<std::string>();
    if (type == "record" || type == "error" || type == "enum" || type == "fixed") {
      return parseNamed(json, type, space);
    }
    auto schema = std::make_shared<AvroSchema>();
    if (type == "array") {
      schema->kind = Kind::Array;
      schema->type = Type::array(addMember(*schema, json.at("items"), space).schema->type);
    } else if (type == "map") {
      schema->kind = Kind::Map;
      schema->type =
          Type::map(TypeKind::String, addMember(*schema, json.at("values"), space).schema->type);
    } else {
      *schema = *byName(type, space);
      applyLogicalType(*schema, json);
    }
    return schema;
  }

 private:
  AvroSchemaPtr byName(const std::string& name, const std::string& space) const {
    for (const Primitive& primitive : kPrimitives) {
      if (primitive.name == name) {
        return std::make_shared<AvroSchema>(AvroSchema{primitive.kind, primitive.type});
      }
    }
    auto found = named_.find(space + "." + name);
    if (found == named_.end()) found = named_.find(name);
    if (found == named_.end()) failSchema("'" + name + "' is not a type");
    if (!found->second)
      reject(0, "the Avro record '{}' contains itself, as no Hive type can", name);
    return found->second;
  }

  AvroMember& addMember(AvroSchema& parent, const Json& json, const std::string& space) {
    AvroSchemaPtr schema = parse(json, space);
    parent.nodes += schema->nodes;
    parent.depth = std::max(parent.depth, schema->depth + 1);
    if (parent.nodes > kMaxNodes || parent.depth > kMaxDepth) failSchema("it is too large");
    return parent.members.emplace_back(AvroMember{std::move(schema)});
  }

  AvroSchemaPtr parseUnion(const Json& json, const std::string& space) {
    auto schema = std::make_shared<AvroSchema>(AvroSchema{Kind::Union});
    for (const Json& branch : json) {
      if (addMember(*schema, branch, space).schema->kind == Kind::Union) {
        failSchema("a union is directly inside a union");
      }
    }
    schema->type = typeOfUnion(*schema);
    return schema;
  }

  AvroSchemaPtr parseNamed(const Json& json, const std::string& type, std::string space) {
    std::string name = json.at("name").get<std::string>();
    if (const size_t dot = name.rfind('.'); dot != std::string::npos) {
      space = name.substr(0, dot);
    } else {
      if (json.contains("namespace") && json["namespace"].is_string()) space = json["namespace"];
      if (!space.empty()) name = space + "." + name;
    }
    named_[name] = nullptr;
    auto schema = std::make_shared<AvroSchema>();
    if (type == "enum") {
      *schema = {Kind::Enum, TypeKind::String};
      schema->symbols = json.at("symbols").get<std::vector<std::string>>();
    } else if (type == "fixed") {
      *schema = {Kind::Fixed, TypeKind::Binary};
      schema->size = numberAt(json, "size", 0, INT32_MAX);
      applyLogicalType(*schema, json);
    } else {
      parseFields(*schema, json.at("fields"), space);
    }
    return named_[name] = schema;
  }

  void parseFields(AvroSchema& record, const Json& list, const std::string& space) {
    std::vector<Field> fields;
    for (const Json& json : list) {
      AvroMember& field = addMember(record, json.at("type"), space);
      const Type& type = field.schema->type;
      field.name = json.at("name").get<std::string>();
      field.aliases = json.value("aliases", std::vector<std::string>());
      if (json.contains("doc") && json["doc"].is_string())
        field.doc = json["doc"].get<std::string>();
      field.defaultValue = Value(type, defaultOf(type, json.value("default", Json()), arena_));
      fields.push_back({toLower(field.name), type});
    }
    record.kind = Kind::Record;
    record.type = Type::structOf(std::move(fields));
  }

  /// Null while a record's own fields are being parsed.
  std::map<std::string, AvroSchemaPtr> named_;
  Arena arena_;
};

class SchemaWriter {
 public:
  Json record(const std::string& name, const std::vector<Field>& fields) {
    Json list = Json::array();
    for (const Field& field : fields) {
      list.push_back({{"name", field.name}, {"type", nullable(field.type)}, {"default", nullptr}});
    }
    return {{"type", "record"}, {"name", name}, {"fields", std::move(list)}};
  }

 private:
  Json nullable(const Type& type) {
    Json branches = Json::array({"null"});
    if (type.is(TypeKind::Union)) {
      for (const Field& alternative : type.fields()) addBranch(branches, alternative.type);
    } else {
      addBranch(branches, type);
    }
    return branches;
  }

  void addBranch(Json& branches, const Type& type) {
    if (type.is(TypeKind::Null)) return;
    const auto kindOf = [](const Json& json) { return json.is_object() ? json["type"] : json; };
    Json branch = plain(type);
    for (const Json& earlier : branches) {
      if (kindOf(earlier) != kindOf(branch) || type.is(TypeKind::Struct)) continue;
      reject(0, "an Avro union cannot have two branches of type {}", kindOf(branch).dump());
    }
    branches.push_back(std::move(branch));
  }

  Json plain(const Type& type) {
    using enum TypeKind;
    switch (type.kind()) {
      case TinyInt:
      case SmallInt: return "int";
      case Decimal:
        return {{"type", "bytes"},
                {"logicalType", "decimal"},
                {"precision", type.precision()},
                {"scale", type.scale()}};
      case Char:
      case Varchar:
        return {{"type", "string"},
                {"logicalType", type.is(Char) ? "char" : "varchar"},
                {"maxLength", type.length()}};
      case Date: return {{"type", "int"}, {"logicalType", "date"}};
      case Timestamp: return {{"type", "long"}, {"logicalType", "timestamp-millis"}};
      case Array: return {{"type", "array"}, {"items", nullable(type.element())}};
      case Map:
        if (!type.key().is(String)) reject(0, "the keys of an Avro map must be of type string");
        return {{"type", "map"}, {"values", nullable(type.value())}};
      case Struct: return record("record_" + std::to_string(records_++), type.fields());
      default: break;
    }
    for (const Primitive& primitive : kPrimitives) {
      if (type.is(primitive.type)) return primitive.name;
    }
    reject(0, "Avro cannot hold the type {}", type.toString());
  }

  int records_ = 0;
};

std::string readSchemaFile(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) reject(0, "cannot read avro.schema.url at {}: {}", path, std::strerror(errno));
  std::string text;
  char buffer[4096];
  while (const size_t size = std::fread(buffer, 1, sizeof buffer, file.get())) {
    text.append(buffer, size);
    if (text.size() > 64 << 20) failSchema("it is too large");
  }
  return text;
}

}  // namespace

const AvroSchema& AvroSchema::withoutNull() const {
  if (kind != Kind::Union || type.is(TypeKind::Union)) return *this;
  for (const AvroMember& branch : members) {
    if (branch.schema->kind != Kind::Null) return *branch.schema;
  }
  return *this;
}

AvroSchemaPtr parseAvroSchema(std::string_view json) {
  const auto limitDepth = [](int depth, Json::parse_event_t, Json&) {
    if (static_cast<size_t>(depth) > 4 * kMaxDepth) failSchema("it is too large");
    return true;
  };
  try {
    const Json tree = Json::parse(json, limitDepth, true, /*ignore_comments=*/true);
    AvroSchemaPtr schema = SchemaParser().parse(tree, "");
    if (schema->withoutNull().kind != Kind::Record) failSchema("it must be a record");
    return schema;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    failSchema(message.substr(message.find(' ') + 1));
  }
}

std::optional<std::string> declaredAvroSchema(const Properties& properties,
                                              const UriMapper& localPath) {
  // "none" lets a table switch from one property to the other.
  const std::string_view literal = lookup(properties, "avro.schema.literal").value_or("none");
  if (literal != "none") return std::string(literal);
  const std::string_view url = lookup(properties, "avro.schema.url").value_or("none");
  if (url != "none") return readSchemaFile(localPath(url));
  return std::nullopt;
}

std::vector<Column> avroColumns(const Properties& properties, const UriMapper& localPath) {
  const std::optional<std::string> json = declaredAvroSchema(properties, localPath);
  if (!json) return {};
  const AvroSchemaPtr schema = parseAvroSchema(*json);
  std::vector<Column> columns;
  for (const AvroMember& field : schema->withoutNull().members) {
    columns.push_back({toLower(field.name), field.schema->type, field.doc.value_or("")});
  }
  return columns;
}

std::string avroSchemaOfColumns(const std::vector<Column>& columns) {
  std::vector<Field> fields;
  for (const Column& column : columns) fields.push_back({column.name, column.type});
  return SchemaWriter()
      .record("baseRecord", fields)
      .dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace hqlc
