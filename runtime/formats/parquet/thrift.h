#pragma once

#include <utility>

#include "runtime/formats/bytes.h"

// Thrift's compact protocol, in which Parquet keeps its metadata.
namespace hqlc::parquet {

enum class ThriftType : uint8_t {
  Stop,
  True,
  False,
  Byte,
  Int16,
  Int32,
  Int64,
  Double,
  Binary,
  List,
  Set,
  Map,
  Struct,
};

/// Stands before one value at a time. A value that a callback leaves unread is skipped.
class ThriftReader {
 public:
  /// The bytes start with a struct.
  explicit ThriftReader(std::string_view bytes) : in_(bytes) {}
  size_t remaining() const { return in_.remaining(); }

  /// Calls `field(id)` before the value of each field.
  template <typename Field>
  void readStruct(Field&& field) {
    take(ThriftType::Struct);
    int64_t id = 0;
    for (uint8_t header = in_.byte(); header != 0; header = in_.byte()) {
      id = header >> 4 == 0 ? in_.zigzag() : id + (header >> 4);
      next_ = static_cast<ThriftType>(header & 15);
      field(id);
      skipUnread(0);
    }
  }
  /// Calls `element()` before each element.
  template <typename Element>
  void readList(Element&& element) {
    take(ThriftType::List);
    const auto [type, size] = listHeader();
    for (uint64_t i = 0; i < size; ++i) {
      startElement(type);
      element();
      skipUnread(0);
    }
  }

  int64_t integer() {
    if (next_ < ThriftType::Byte || next_ > ThriftType::Int64) failWrongType();
    return std::exchange(next_, ThriftType::Stop) == ThriftType::Byte ? in_.little<int8_t>()
                                                                      : in_.zigzag();
  }
  /// An integer from 0 to `largest`.
  uint64_t count(uint64_t largest = INT64_MAX) {
    const auto value = static_cast<uint64_t>(integer());
    if (value > largest) failDamaged("a number in the metadata is out of range");
    return value;
  }
  bool boolean() { return std::exchange(next_, ThriftType::Stop) == ThriftType::True; }
  std::string_view binary() {
    take(ThriftType::Binary);
    return in_.bytes(in_.varint());
  }

 private:
  [[noreturn]] static void failWrongType();
  void take(ThriftType type) {
    if (std::exchange(next_, ThriftType::Stop) != type) failWrongType();
  }
  std::pair<ThriftType, uint64_t> listHeader();
  void startElement(ThriftType type);
  void skipUnread(int depth);

  ByteReader in_;
  /// Stop once the value has been read.
  ThriftType next_ = ThriftType::Struct;
};

/// Fields must be written in the order of their ids.
class ThriftWriter {
 public:
  explicit ThriftWriter(std::string& out) : out_(out) {}

  void int32(int id, int64_t value);
  void int64(int id, int64_t value);
  void binary(int id, std::string_view value);
  template <typename Fields>
  void structure(int id, Fields&& fields) {
    startField(id, ThriftType::Struct);
    structElement(fields);
  }
  /// Follow it with `size` elements.
  void startList(int id, ThriftType element, size_t size);
  void int32Element(int64_t value) { appendZigzag(out_, value); }
  void binaryElement(std::string_view value);
  /// Also writes the outermost struct.
  template <typename Fields>
  void structElement(Fields&& fields) {
    const int outer = std::exchange(lastId_, 0);
    fields();
    out_.push_back('\0');
    lastId_ = outer;
  }

 private:
  void startField(int id, ThriftType type);

  std::string& out_;
  int lastId_ = 0;
};

}  // namespace hqlc::parquet
