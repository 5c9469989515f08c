#include "runtime/formats/parquet/thrift.h"

namespace hqlc::parquet {

using enum ThriftType;

void ThriftReader::failWrongType() { failDamaged("a field of the metadata has the wrong type"); }

std::pair<ThriftType, uint64_t> ThriftReader::listHeader() {
  const uint8_t header = in_.byte();
  const uint64_t size = header >> 4 == 15 ? in_.varint() : header >> 4;
  if (size > in_.remaining()) failDamaged("a list in the metadata is too long");
  return {static_cast<ThriftType>(header & 15), size};
}

void ThriftReader::startElement(ThriftType type) {
  if (type == Stop) failWrongType();
  // Unlike a field, an element has no header to hold its boolean value.
  next_ = type != True && type != False ? type : in_.byte() == 1 ? True : False;
}

void ThriftReader::skipUnread(int depth) {
  constexpr int kDeepest = 32;
  if (depth > kDeepest) failDamaged("the metadata nests too deeply");
  switch (std::exchange(next_, Stop)) {
    case Stop:
    case True:
    case False: return;
    case Byte: return in_.skip(1);
    case Int16:
    case Int32:
    case Int64: return static_cast<void>(in_.varint());
    case Double: return in_.skip(8);
    case Binary: return in_.skip(in_.varint());
    case List:
    case Set:
      for (auto [type, left] = listHeader(); left > 0; --left) {
        startElement(type);
        skipUnread(depth + 1);
      }
      return;
    case Struct:
      for (uint8_t header = in_.byte(); header != 0; header = in_.byte()) {
        if (header >> 4 == 0) in_.varint();
        next_ = static_cast<ThriftType>(header & 15);
        skipUnread(depth + 1);
      }
      return;
    default: failWrongType();  // Parquet uses no maps.
  }
}

void ThriftWriter::startField(int id, ThriftType type) {
  // Parquet's structs are small, so the short header always serves.
  out_.push_back(
      static_cast<char>((id - std::exchange(lastId_, id)) << 4 | static_cast<int>(type)));
}

void ThriftWriter::int32(int id, int64_t value) {
  startField(id, Int32);
  appendZigzag(out_, value);
}

void ThriftWriter::int64(int id, int64_t value) {
  startField(id, Int64);
  appendZigzag(out_, value);
}

void ThriftWriter::binary(int id, std::string_view value) {
  startField(id, Binary);
  binaryElement(value);
}

void ThriftWriter::startList(int id, ThriftType element, size_t size) {
  startField(id, List);
  out_.push_back(static_cast<char>(std::min<size_t>(size, 15) << 4 | static_cast<int>(element)));
  if (size >= 15) appendVarint(out_, size);
}

void ThriftWriter::binaryElement(std::string_view value) {
  appendVarint(out_, value.size());
  out_.append(value);
}

}  // namespace hqlc::parquet
