#pragma once

#include <vector>

#include "runtime/formats/bytes.h"

namespace hqlc::orc {

/// Walks the fields of one Protocol Buffers message.
class ProtoReader {
 public:
  explicit ProtoReader(std::string_view message) : in_(message) {}

  /// Moves to the next field; false at the end.
  bool next() {
    if (in_.atEnd()) return false;
    const uint64_t tag = in_.varint();
    integer_ = 0;
    bytes_ = {};
    switch (tag % 8) {
      case kVarint: integer_ = in_.varint(); break;
      case kFixed64: in_.skip(8); break;
      case kSized: bytes_ = in_.bytes(in_.varint()); break;
      case kFixed32: in_.skip(4); break;
      default: failDamaged("a field of ORC's metadata has no known type");
    }
    field_ = tag / 8;
    if (field_ == 0) failDamaged("a field of ORC's metadata has no number");
    return true;
  }

  uint64_t field() const { return field_; }

  uint64_t integer() const { return integer_; }
  int64_t signedInteger() const { return static_cast<int64_t>(integer_ >> 1 ^ -(integer_ & 1)); }
  std::string_view bytes() const { return bytes_; }
  /// For a repeated integer field, packed or not.
  void appendIntegers(std::vector<uint64_t>& out) const {
    if (bytes_.data() == nullptr) out.push_back(integer_);
    for (ByteReader packed(bytes_); !packed.atEnd();) out.push_back(packed.varint());
  }

 private:
  enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };

  ByteReader in_;
  uint64_t field_ = 0;
  uint64_t integer_ = 0;
  std::string_view bytes_;
};

}  // namespace hqlc::orc
