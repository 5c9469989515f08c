#pragma once

#include <string>
#include <vector>

#include "common/memory.h"
#include "common/type.h"
#include "common/values/datum.h"

// A nested value is one blob, carried like a string: a 32-bit count, then each member's 32-bit end
// offset (top bit set for NULL), then the members' bytes. Equal values have equal blobs.
// An array's members are its elements; a struct's, its fields; a map's, key and value by turns,
// in insertion order; a union's, its INT tag and its value.
namespace hqlc {

class NestedView {
 public:
  explicit NestedView(std::string_view blob) : blob_(blob.data()) {}
  explicit NestedView(const Datum& datum) : NestedView(datum.bytes()) {}
  explicit NestedView(const Datum&&) = delete;

  uint32_t size() const { return word(0); }
  bool isNull(uint32_t index) const { return (word(index + 1) & kNullBit) != 0; }
  /// The member's bytes: the text of a string, the physical form of anything else.
  std::string_view raw(uint32_t index) const {
    const uint32_t begin = index == 0 ? 0 : word(index) & ~kNullBit;
    return {blob_ + 4 * (size_t{size()} + 1) + begin, (word(index + 1) & ~kNullBit) - begin};
  }
  [[gnu::always_inline]] Datum at(uint32_t index, Physical physical) const {
    if (isNull(index)) return {};
    const std::string_view member = raw(index);
    return physical == Physical::Bytes ? Datum::ofBytes(member)
                                       : Datum::load(member.data(), widthOf(physical));
  }
  [[gnu::always_inline]] Datum at(uint32_t index, const Type& type) const {
    return at(index, type.physical());
  }

  static constexpr uint32_t kNullBit = 1U << 31;

 private:
  uint32_t word(uint32_t index) const {
    uint32_t value = 0;
    std::memcpy(&value, blob_ + size_t{4} * index, 4);
    return value;
  }

  const char* blob_;
};

/// The type of one member of `value`, which is of the nested `type`.
const Type& memberType(const Type& type, const NestedView& value, uint32_t index);

/// Builds one value after another; reuse it to reuse its buffers.
class NestedBuilder {
 public:
  void addNull() { ends_.push_back(static_cast<uint32_t>(used_) | NestedView::kNullBit); }
  [[gnu::always_inline]] void addRaw(std::string_view bytes) {
    if (bytes.size() > members_.size() - used_) grow(bytes.size());
    copyBytes(members_.data() + used_, bytes.data(), bytes.size());
    used_ += bytes.size();
    ends_.push_back(static_cast<uint32_t>(used_));
  }
  void add(const Datum& datum, Physical physical) {
    if (datum.isNull) return addNull();
    addRaw(
        physical == Physical::Bytes
            ? datum.bytes()
            : std::string_view(reinterpret_cast<const char*>(&datum.storage), widthOf(physical)));
  }
  void add(const Datum& datum, const Type& type) { add(datum, type.physical()); }
  void addFrom(const NestedView& source, uint32_t index) {
    source.isNull(index) ? addNull() : addRaw(source.raw(index));
  }
  uint32_t size() const { return static_cast<uint32_t>(ends_.size()); }
  void clear() {
    ends_.clear();
    used_ = 0;
  }
  /// Leaves the builder empty.
  Datum finish(Arena& arena);

 private:
  void grow(size_t bytes);

  std::vector<uint32_t> ends_;
  /// Of which the first `used_` bytes are.
  std::string members_;
  size_t used_ = 0;
};

}  // namespace hqlc
