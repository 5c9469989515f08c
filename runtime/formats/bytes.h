#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

// Reading and writing the integers of binary formats. hqlc runs on little-endian machines.
namespace hqlc {

template <typename T>
T loadLittle(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
T loadBig(const char* from) {
  char bytes[sizeof(T)];
  std::reverse_copy(from, from + sizeof(T), bytes);
  return loadLittle<T>(bytes);
}

template <typename T>
void appendLittle(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename T>
void appendBig(std::string& out, T value) {
  appendLittle(out, loadBig<T>(reinterpret_cast<const char*>(&value)));
}

/// Seven bits to a byte, lowest first.
inline void appendVarint(std::string& out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

inline void appendZigzag(std::string& out, int64_t value) {
  appendVarint(out, static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63));
}

/// Two's complement, highest byte first, as Java's BigInteger has it. Fails past 128 bits.
__int128 loadBigInteger(std::string_view bytes);
/// The same in `size` bytes, at most 16; 0 asks for as few as hold the value.
void appendBigInteger(std::string& out, __int128 value, size_t size = 0);

/// Fails with "the data is damaged or cut short (what)". `namingFile` adds which file.
[[noreturn]] void failDamaged(std::string_view what);

/// Takes values from the front of untrusted bytes, and fails rather than pass their end.
class ByteReader {
 public:
  ByteReader() = default;
  explicit ByteReader(std::string_view bytes)
      : next_(bytes.data()), end_(bytes.data() + bytes.size()) {}

  const char* position() const { return next_; }
  size_t remaining() const { return end_ - next_; }
  bool atEnd() const { return next_ == end_; }
  std::string_view rest() const { return {next_, remaining()}; }

  std::string_view bytes(uint64_t size) {
    if (size > remaining()) failDamaged("a value runs past the end");
    next_ += size;
    return {next_ - size, size};
  }
  void skip(uint64_t size) { bytes(size); }
  uint8_t byte() { return little<uint8_t>(); }
  template <typename T>
  T little() {
    return loadLittle<T>(bytes(sizeof(T)).data());
  }
  template <typename T>
  T big() {
    return loadBig<T>(bytes(sizeof(T)).data());
  }
  uint64_t varint() {
    const uint8_t first = byte();
    return first < 0x80 ? first : longVarint(first);
  }
  int64_t zigzag() {
    const uint64_t value = varint();
    return static_cast<int64_t>(value >> 1 ^ -(value & 1));
  }

 private:
  uint64_t longVarint(uint8_t first);

  const char* next_ = nullptr;
  const char* end_ = nullptr;
};

}  // namespace hqlc
