#include "runtime/formats/serde/flat_lines.h"

#include "common/values/calendar.h"
#include "common/values/digits.h"
#include "common/values/text.h"
#include "runtime/formats/bytes.h"

namespace hqlc {
namespace {

void store(char* out, uint64_t word) { std::memcpy(out, &word, sizeof word); }

bool hasFourDigitYear(int32_t days) { return days >= -354285 && days <= 2932896; }

/// Gives the end of what it prints, and may overwrite the eight bytes after it.
char* printDate(char* out, int32_t days) {
  const CivilDate date = civilFromDays(days);
  const uint64_t digits =
      spreadDigits(date.year * 10000 + date.month * 100 + date.day) | kZeroDigits;
  store(out, (digits & 0xFFFFFFFF) | (digits & 0xFFFF00000000) << 8 | 0x2D00002D00000000);
  store(out + 8, digits >> 48);
  return out + 10;
}

/// Writes through a pointer into a string that it lengthens ahead of need.
class Appender {
 public:
  explicit Appender(std::string& out) : out_(out), end_(out.data() + out.size()) {}

  /// Gives `next`, moved if need be so that `size` bytes fit there.
  char* makeRoom(char* next, size_t size) {
    if (static_cast<size_t>(end_ - next) >= size) [[likely]]
      return next;
    const size_t used = next - out_.data();
    out_.resize(used + size + step_);
    step_ = std::min<size_t>(2 * step_, 16 << 10);
    end_ = out_.data() + out_.size();
    return out_.data() + used;
  }
  /// Leaves as much room after the text as a field of fixed width has.
  char* append(char* next, std::string_view text, size_t reserve) {
    next = makeRoom(next, text.size() + reserve);
    std::memcpy(next, text.data(), text.size());
    return next + text.size();
  }

 private:
  std::string& out_;
  char* end_;
  size_t step_ = 256;
};

enum class Printer : uint8_t { Int32, Int64, Decimal, Date, String, Other };

Printer printerOf(const Type& type) {
  if (type.isInteger()) return type.is(TypeKind::BigInt) ? Printer::Int64 : Printer::Int32;
  if (type.is(TypeKind::Decimal) && type.physical() == Physical::Int64 && type.scale() <= 8) {
    return type.scale() == 0 ? Printer::Int64 : Printer::Decimal;
  }
  if (type.is(TypeKind::String) || type.is(TypeKind::Varchar)) return Printer::String;
  return type.is(TypeKind::Date) ? Printer::Date : Printer::Other;
}

struct Source {
  Vector vector;
  Printer printer;
  const Type* type;
};

/// Null if the value needs more than a fixed width, or a rule that only `appendText` knows.
char* printShort(char* out, const Source& source, uint32_t row) {
  const Vector& vector = source.vector;
  switch (source.printer) {
    case Printer::Int32: return printInteger(out, vector.as<int32_t>()[row]);
    case Printer::Int64: return printInteger(out, vector.as<int64_t>()[row]);
    case Printer::Decimal:
      return printDecimal(out, vector.as<int64_t>()[row], source.type->scale());
    case Printer::Date: {
      const int32_t days = vector.as<int32_t>()[row];
      return hasFourDigitYear(days) ? printDate(out, days) : nullptr;
    }
    case Printer::String: {
      const StringRef& text = vector.as<StringRef>()[row];
      if (!text.isInline()) return nullptr;
      std::memcpy(out, text.data(), StringRef::kInline);
      return out + text.size();
    }
    case Printer::Other: break;
  }
  return nullptr;
}

}  // namespace

bool areFlat(const std::vector<Column>& columns) {
  return !columns.empty() && std::none_of(columns.begin(), columns.end(), [](const Column& column) {
    return column.type.isNested() || column.type.is(TypeKind::Binary);
  });
}

void appendFlatLines(std::string& out, const std::vector<Column>& columns, const Batch& batch,
                     Selection rows, char delimiter, std::string_view nullText) {
  std::vector<Source> sources;
  for (size_t index = 0; index < columns.size(); ++index) {
    sources.push_back({batch.columns[index], printerOf(columns[index].type), &columns[index].type});
  }
  const size_t rowRoom = 32 * columns.size();
  Appender appender(out);
  std::string scratch;
  char* next = out.data() + out.size();
  for (const uint32_t row : rows) {
    next = appender.makeRoom(next, rowRoom);
    for (const Source& source : sources) {
      if (source.vector.nulls[row] != 0) {
        next = appender.append(next, nullText, rowRoom);
      } else if (char* end = printShort(next, source, row)) {
        next = end;
      } else if (source.printer == Printer::String) {
        next = appender.append(next, source.vector.as<StringRef>()[row].view(), rowRoom);
      } else {
        scratch.clear();
        appendText(scratch, *source.type, source.vector.at(row, source.type->width()));
        next = appender.append(next, scratch, rowRoom);
      }
      *next++ = delimiter;
    }
    next[-1] = '\n';
  }
  out.resize(next - out.data());
}

}  // namespace hqlc
