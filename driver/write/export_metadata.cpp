#include "driver/write/export_metadata.h"

#include <nlohmann/json.hpp>

#include "common/diagnostic.h"
#include "common/strings.h"
#include "runtime/warehouse/locations.h"

// In Thrift's JSON a struct is an object whose keys are field numbers, and each value is an object
// whose one key is the type: {"1":{"str":"a"},"2":{"lst":["str",2,"x","y"]}}.
namespace hqlc {
namespace {

using Json = nlohmann::json;

constexpr int kInvalidMetadata = 10123;

Json typed(const char* type, Json value) { return Json::object({{type, std::move(value)}}); }
Json text(std::string_view value) { return typed("str", value); }

template <typename Item>
Json elements(const char* type, const std::vector<Item>& items, const auto& encode) {
  Json list = Json::array({type, items.size()});
  for (const Item& item : items) list.push_back(encode(item));
  return list;
}

Json bareTexts(const std::vector<std::string>& items) {
  return elements("str", items, [](const std::string& item) { return item; });
}

Json texts(const std::vector<std::string>& items) { return typed("lst", bareTexts(items)); }

Json encode(const Properties& properties) {
  Json pairs = Json::object();
  for (const auto& [key, value] : properties) pairs[key] = value;
  return typed("map", Json::array({"str", "str", pairs.size(), pairs}));
}

Json encode(const std::vector<Column>& columns) {
  return typed("lst", elements("rec", columns, [](const Column& column) {
                 Json record{{"1", text(column.name)}, {"2", text(column.type.toString())}};
                 if (column.comment) record["3"] = text(*column.comment);
                 return record;
               }));
}

Json encode(const Storage& storage) {
  const Json order = elements("rec", storage.sortColumns, [](const SortColumn& column) {
    return Json{{"1", text(column.name)}, {"2", typed("i32", column.descending ? 0 : 1)}};
  });
  const Json skew{{"1", texts(storage.skew.columns)},
                  {"2", typed("lst", elements("lst", storage.skew.values, bareTexts))},
                  {"3", typed("map", Json::array({"lst", "str", 0, Json::object()}))}};
  return typed(
      "rec",
      {{"1", encode(storage.columns)},
       {"2", text(Locations::uri(storage.location))},
       {"3", text(storage.inputFormat)},
       {"4", text(storage.outputFormat)},
       {"5", typed("tf", 0)},
       {"6", typed("i32", storage.bucketCount)},
       {"7", typed("rec", {{"2", text(storage.serde)}, {"3", encode(storage.serdeProperties)}})},
       {"8", texts(storage.bucketColumns)},
       {"9", typed("lst", order)},
       {"10", encode(Properties())},
       {"11", typed("rec", skew)},
       {"12", typed("tf", storage.skew.storedAsDirectories ? 1 : 0)}});
}

std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// A struct that is being read. A field that is not there is empty.
class Record {
 public:
  explicit Record(const Json& fields) : fields_(fields) {}

  bool has(int number) const { return fields_.contains(std::to_string(number)); }
  std::string text(int number) const {
    return has(number) ? at(number, "str").get<std::string>() : "";
  }
  int integer(int number, const char* type = "i32") const {
    return has(number) ? at(number, type).get<int>() : 0;
  }
  Record record(int number) const { return Record(at(number, "rec")); }
  std::vector<const Json*> list(int number) const {
    return has(number) ? elementsOf(at(number, "lst")) : std::vector<const Json*>();
  }
  std::vector<std::string> texts(int number) const { return textsOf(list(number)); }

  Properties properties(int number) const {
    Properties result;
    if (!has(number)) return result;
    for (const auto& [key, value] : at(number, "map").at(3).items()) result[key] = value;
    return result;
  }

  static std::vector<const Json*> elementsOf(const Json& list) {
    std::vector<const Json*> items;
    for (size_t index = 2; index < list.size(); ++index) items.push_back(&list.at(index));
    return items;
  }

  static std::vector<std::string> textsOf(const std::vector<const Json*>& items) {
    std::vector<std::string> result;
    for (const Json* item : items) result.push_back(item->get<std::string>());
    return result;
  }

 private:
  const Json& at(int number, const char* type) const {
    return fields_.at(std::to_string(number)).at(type);
  }

  const Json& fields_;
};

std::vector<Column> decodeColumns(const std::vector<const Json*>& items) {
  std::vector<Column> columns;
  for (const Json* item : items) {
    const Record record(*item);
    const std::optional<Type> type = Type::parse(record.text(2));
    if (!type) reject(kInvalidMetadata, "the export has the unknown type {}", record.text(2));
    columns.push_back({toLower(record.text(1)), *type});
    if (record.has(3)) columns.back().comment = record.text(3);
  }
  return columns;
}

Storage decodeStorage(const Record& record) {
  Storage storage{.columns = decodeColumns(record.list(1)),
                  .inputFormat = record.text(3),
                  .outputFormat = record.text(4),
                  .serde = record.record(7).text(2),
                  .serdeProperties = record.record(7).properties(3),
                  .bucketCount = record.integer(6),
                  .bucketColumns = record.texts(8)};
  for (const Json* item : record.list(9)) {
    storage.sortColumns.push_back({Record(*item).text(1), Record(*item).integer(2) == 0});
  }
  if (record.has(11)) {
    storage.skew.columns = record.record(11).texts(1);
    for (const Json* item : record.record(11).list(2)) {
      storage.skew.values.push_back(Record::textsOf(Record::elementsOf(*item)));
    }
  }
  storage.skew.storedAsDirectories = record.integer(12, "tf") != 0;
  return storage;
}

ExportedTable decode(const Json& file) {
  const Json tableFields = Json::parse(file.at("table").get<std::string>());
  const Record table(tableFields);
  ExportedTable exported{{.name = toLower(table.text(1)),
                          .storage = decodeStorage(table.record(7)),
                          .partitionKeys = decodeColumns(table.list(8)),
                          .properties = table.properties(9)}};
  for (const Json& each : file.at("partitions")) {
    const Json fields = Json::parse(each.get<std::string>());
    const Record partition(fields);
    exported.partitions.push_back(
        {partition.texts(1), decodeStorage(partition.record(6)), partition.properties(7)});
    if (exported.partitions.back().values.size() != exported.table.partitionKeys.size()) {
      reject(kInvalidMetadata, "an exported partition does not fit its table's keys");
    }
  }
  return exported;
}

}  // namespace

std::string encodeExportMetadata(const ExportedTable& exported) {
  const Table& table = exported.table;
  Json partitions = Json::array();
  for (const Partition& partition : exported.partitions) {
    partitions.push_back(dump({{"1", texts(partition.values)},
                               {"2", text(table.database)},
                               {"3", text(table.name)},
                               {"4", typed("i32", partition.createTime)},
                               {"5", typed("i32", 0)},
                               {"6", encode(partition.storage)},
                               {"7", encode(partition.properties)}}));
  }
  const Json record{
      {"1", text(table.name)},
      {"2", text(table.database)},
      {"3", text(table.owner)},
      {"4", typed("i32", table.createTime)},
      {"5", typed("i32", 0)},
      {"6", typed("i32", 0)},
      {"7", encode(table.storage)},
      {"8", encode(table.partitionKeys)},
      {"9", encode(table.properties)},
      {"12", text(table.kind == TableKind::External ? "EXTERNAL_TABLE" : "MANAGED_TABLE")}};
  return dump({{"version", "0.2"}, {"table", dump(record)}, {"partitions", partitions}});
}

ExportedTable decodeExportMetadata(const std::string& text, std::string_view path) {
  try {
    return decode(Json::parse(text));
  } catch (const Json::exception& error) {
    reject(kInvalidMetadata, "{} is not the metadata of an export: {}", path, error.what());
  }
}

}  // namespace hqlc
