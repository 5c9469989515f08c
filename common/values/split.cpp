#include "common/values/split.h"

#include "common/diagnostic.h"
#include "common/values/nested.h"

namespace hqlc {

// Writes the blob that nested.h describes in place. Pieces are short and of random lengths, so a
// loop with no branch on the data beats searching and copying piece by piece.
Datum splitIntoArray(std::string_view text, char delimiter, Arena& arena) {
  uint32_t count = 1;
  for (const char byte : text) count += byte == delimiter ? 1 : 0;
  const size_t header = 4 * (size_t{count} + 1);
  const size_t bytes = header + text.size() - (count - 1);
  if (bytes >= NestedView::kNullBit) fail("an array is larger than the limit of 2 GB");
  char* blob = arena.allocate(bytes + 1);
  auto* words = reinterpret_cast<uint32_t*>(blob);
  *words++ = count;
  char* members = blob + header;
  uint32_t size = 0;
  for (const char byte : text) {
    const uint32_t endsPiece = byte == delimiter ? 1 : 0;
    members[size] = byte;
    *words = size;
    words += endsPiece;
    size += 1 - endsPiece;
  }
  *words = size;
  return Datum::ofBytes({blob, bytes});
}

}  // namespace hqlc
