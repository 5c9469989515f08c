#include "runtime/exec/sort_key_reader.h"

#include "runtime/formats/bytes.h"

namespace hqlc {
namespace {

// Each `take` undoes a `put` of sort_key.cpp, and advances `in`.

uint8_t takeByte(const char*& in, uint64_t flip) { return static_cast<uint8_t>(*in++ ^ flip); }

uint64_t peekWord(const char* in, uint64_t flip) {
  return __builtin_bswap64(loadLittle<uint64_t>(in) ^ flip);
}

int64_t takeInteger(const char*& in, uint64_t flip) {
  const int lead = takeByte(in, flip);
  const int bytes = lead < 128 ? 127 - lead : lead - 128;
  const uint64_t sign = lead < 128 ? ~uint64_t{0} : 0;
  const uint64_t magnitude = (peekWord(in, flip) ^ sign) >> (64 - 8 * bytes);
  in += bytes;
  return static_cast<int64_t>(magnitude ^ sign);
}

__int128 takeWideInteger(const char*& in, uint64_t flip) {
  const __int128 high = takeInteger(in, flip);
  return high << 64 | peekWord(std::exchange(in, in + 8), flip);
}

double takeDouble(const char*& in, uint64_t flip) {
  constexpr uint64_t kSign = uint64_t{1} << 63;
  const uint64_t bits = peekWord(std::exchange(in, in + 8), flip);
  return std::bit_cast<double>((bits & kSign) != 0 ? bits ^ kSign : ~bits);
}

[[gnu::noinline]] StringRef takeCodedText(const char*& in, uint64_t flip, Arena& arena) {
  const auto* end = static_cast<const char*>(rawmemchr(in, static_cast<uint8_t>(flip)));
  char* text = arena.allocate(end - in);
  size_t size = 0;
  while (in != end) {
    const uint8_t byte = takeByte(in, flip);
    text[size++] = static_cast<char>(byte == 1 ? takeByte(in, flip) - 1 : byte);
  }
  ++in;
  return StringRef({text, size});
}

/// Text in ascending order with no escapes lies in the key as it is.
StringRef takeText(const char*& in, uint64_t flip, Arena& arena) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  for (size_t size = 0; flip == 0; size += 8) {
    const auto word = loadLittle<uint64_t>(in + size);
    const uint64_t belowTwo = (word - 2 * kOnes) & ~word & 0x80 * kOnes;
    if (belowTwo == 0) continue;
    size += std::countr_zero(belowTwo) / 8;
    if (in[size] != 0) break;
    return StringRef::fromPadded(std::exchange(in, in + size + 1), size);
  }
  return takeCodedText(in, flip, arena);
}

}  // namespace

void SortKeyReader::start(std::span<const char* const> rows) {
  arena_.reset();
  next_.resize(rows.size());
  std::transform(rows.begin(), rows.end(), next_.begin(),
                 [](const char* row) { return sortKeyOf(row).data(); });
}

void SortKeyReader::read(const Type& type, SortOrder order, const VectorBuffer& column) {
  const uint64_t flip = order.descending ? ~uint64_t{0} : 0;
  const auto forEachValue = [&](const auto& take) {
    using Cell = decltype(take(next_[0]));
    Cell* cells = column.data<Cell>();
    uint8_t* nulls = column.nulls();
    for (const char*& next : next_) {
      const char* in = next;
      const bool isNull = *in++ != 1;
      *nulls++ = isNull;
      *cells++ = isNull ? Cell{} : take(in);
      next = in;
    }
  };
  switch (type.physical()) {
    case Physical::Bool: return forEachValue([&](const char*& in) { return takeByte(in, flip); });
    case Physical::Int32:
      return forEachValue([&](const char*& in) -> int32_t { return takeInteger(in, flip); });
    case Physical::Int64:
      return forEachValue([&](const char*& in) { return takeInteger(in, flip); });
    case Physical::Int128:
      return forEachValue([&](const char*& in) { return takeWideInteger(in, flip); });
    case Physical::Bytes:
      return forEachValue([&](const char*& in) { return takeText(in, flip, arena_); });
    case Physical::Float:
      return forEachValue([&](const char*& in) -> float { return takeDouble(in, flip); });
    case Physical::Double:
      return forEachValue([&](const char*& in) { return takeDouble(in, flip); });
  }
}

}  // namespace hqlc
