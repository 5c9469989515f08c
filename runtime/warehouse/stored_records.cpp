#include "runtime/warehouse/stored_records.h"

#include <type_traits>

#include "common/diagnostic.h"
#include "runtime/formats/bytes.h"

// A record is its fields in the order given here: integers as zigzag varints; text, lists, maps and
// optional values after their length. A change to any of this is a new format version.
namespace hqlc {
namespace {

/// Marks a field that is stored relative to the warehouse.
struct Place {
  std::string& location;
};

void fields(auto& io, Field& r) { io(r.name, r.type); }
void fields(auto& io, Column& r) { io(r.name, r.type, r.comment); }
void fields(auto& io, SortColumn& r) { io(r.name, r.descending); }
void fields(auto& io, Skew& r) { io(r.columns, r.values, r.storedAsDirectories); }
void fields(auto& io, Storage& r) {
  io(r.columns, Place{r.location}, r.inputFormat, r.outputFormat, r.serde, r.serdeProperties,
     r.bucketCount, r.bucketColumns, r.sortColumns, r.skew);
}
void fields(auto& io, Constraint& r) {
  io(r.kind, r.name, r.columns, r.expression, r.parentDatabase, r.parentTable, r.parentColumns,
     r.enabled, r.validated, r.relied);
}
void fields(auto& io, Table& r) {
  io(r.database, r.name, r.kind, r.storage, r.partitionKeys, r.properties, r.constraints,
     r.viewOriginalText, r.viewExpandedText, r.owner, r.createTime);
}
void fields(auto& io, Partition& r) { io(r.values, r.storage, r.properties, r.createTime); }
void fields(auto& io, Database& r) {
  io(r.name, r.comment, Place{r.location}, r.owner, r.ownerType, r.properties);
}
void fields(auto& io, UserFunction& r) {
  io(r.database, r.name, r.javaClass, r.resources, r.body, r.parameters);
}
void fields(auto& io, FileStep& r) { io(Place{r.from}, Place{r.to}); }
void fields(auto& io, Intent& r) { io(r.commit, r.steps); }
void fields(auto& io, TrashContents& r) { io(r.database, r.table, r.partitions, r.moves); }

class Encoder {
 public:
  explicit Encoder(const Locations& locations) : locations_(locations) {}
  void operator()(const auto&... values) { (put(values), ...); }
  std::string take() { return std::move(out_); }

 private:
  void put(const std::string& text) {
    put(text.size());
    out_ += text;
  }
  void put(const Place& place) { put(locations_.toStored(place.location)); }
  /// A struct's field names may be any text, so nested types are stored member by member.
  void put(const Type& type) {
    put(type.isNested() ? type.kind() : TypeKind::Opaque);
    type.isNested() ? put(type.fields()) : put(type.toString());
  }
  void put(const Properties& properties) {
    put(properties.size());
    for (const auto& [key, value] : properties) (*this)(key, value);
  }
  template <typename T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) put(item);
  }
  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <typename T>
  void put(const T& value) {
    if constexpr (std::is_class_v<T>) {
      fields(*this, const_cast<T&>(value));
    } else {
      appendZigzag(out_, static_cast<int64_t>(value));
    }
  }

  const Locations& locations_;
  std::string out_;
};

class Decoder {
 public:
  Decoder(std::string_view bytes, const Locations& locations) : in_(bytes), locations_(locations) {}
  void operator()(auto&&... values) { (get(values), ...); }

 private:
  template <typename T>
  T next() {
    T value{};
    get(value);
    return value;
  }
  size_t length() {
    const auto count = next<size_t>();
    if (count > in_.remaining()) failDamaged("a record of the metastore is cut short");
    return count;
  }

  void get(std::string& text) { text = in_.bytes(length()); }
  void get(Place& place) { place.location = locations_.fromStored(in_.bytes(length())); }
  void get(Type& type) {
    const auto kind = next<TypeKind>();
    type = kind == TypeKind::Opaque ? Type::parse(in_.bytes(length())).value_or(Type())
                                    : nestedType(kind, next<std::vector<Field>>());
  }
  static Type nestedType(TypeKind kind, std::vector<Field> members) {
    if (kind == TypeKind::Struct) return Type::structOf(std::move(members));
    std::vector<Type> types;
    for (Field& member : members) types.push_back(std::move(member.type));
    if (kind == TypeKind::Array && types.size() == 1) return Type::array(types[0]);
    if (kind == TypeKind::Map && types.size() == 2) return Type::map(types[0], types[1]);
    if (kind != TypeKind::Union) failDamaged("a type in the metastore is unknown");
    return Type::unionOf(types);
  }
  void get(Properties& properties) {
    for (size_t left = length(); left > 0; --left) get(properties[next<std::string>()]);
  }
  template <typename T>
  void get(std::vector<T>& items) {
    items.resize(length());
    for (T& item : items) get(item);
  }
  template <typename T>
  void get(std::optional<T>& value) {
    if (next<bool>()) value = next<T>();
  }
  template <typename T>
  void get(T& value) {
    if constexpr (std::is_class_v<T>) {
      fields(*this, value);
    } else {
      value = static_cast<T>(in_.zigzag());
    }
  }

  ByteReader in_;
  const Locations& locations_;
};

// Enumerators are stored by number.
static_assert(static_cast<int>(TypeKind::Array) == 19 && static_cast<int>(TypeKind::Union) == 22 &&
              static_cast<int>(TableKind::MaterializedView) == 3 &&
              static_cast<int>(Constraint::Kind::Check) == 5);

}  // namespace

template <typename Record>
std::string encodeRecord(const Record& record, const Locations& locations) {
  Encoder encode(locations);
  encode(record);
  return encode.take();
}

template <typename Record>
Record decodeRecord(std::string_view bytes, const Locations& locations) {
  Record record;
  Decoder(bytes, locations)(record);
  return record;
}

#define HQLC_STORED(Record)                                           \
  template std::string encodeRecord(const Record&, const Locations&); \
  template Record decodeRecord(std::string_view, const Locations&);

HQLC_STORED(Database)
HQLC_STORED(Table)
HQLC_STORED(Storage)
HQLC_STORED(Partition)
HQLC_STORED(UserFunction)
HQLC_STORED(Properties)
HQLC_STORED(Intent)
HQLC_STORED(TrashContents)

}  // namespace hqlc
