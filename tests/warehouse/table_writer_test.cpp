#include "runtime/warehouse/table_writer.h"

#include <doctest/doctest.h>

#include <algorithm>

#include "common/strings.h"
#include "runtime/scheduler.h"
#include "warehouse/sandbox.h"

namespace hqlc::test {
namespace {

constexpr size_t kMorsels = 24;
constexpr uint32_t kMorselRows = 1000;
constexpr size_t kRows = kMorsels * kMorselRows;

struct Shape {
  size_t partitions = 0;
  int buckets = 0;
  bool sorted = false;
  /// Lines in a named encoding are not joined, so they take the path of the other formats.
  bool joinable = true;
  size_t padding = 0;
};

/// Row N is the text of N and padding, in partition N % partitions and bucket N % buckets.
void produce(BatchSink& sink, const Shape& shape) {
  constexpr size_t kWorkers = 3;
  sink.begin(kWorkers, shape.sorted);
  const auto task = [&](size_t worker, size_t morsel) {
    Arena arena;
    const VectorBuffer lines(sizeof(StringRef));
    const VectorBuffer keys(sizeof(StringRef));
    const VectorBuffer buckets(sizeof(int32_t));
    for (uint32_t row = 0; row < kMorselRows; ++row) {
      const size_t number = morsel * kMorselRows + row;
      const size_t partition = number % std::max<size_t>(shape.partitions, 1);
      lines.set(row, Datum::ofBytes(
                         arena.copy(std::to_string(number) + std::string(shape.padding, ' '))));
      keys.set(row, Datum::ofBytes(arena.copy(std::to_string(partition) + " is a long key")));
      buckets.set(row, Datum::of(static_cast<int32_t>(number % std::max(shape.buckets, 1))));
    }
    Batch batch{{lines.vector()}, kMorselRows};
    if (shape.partitions > 0) batch.columns.push_back(keys.vector());
    batch.columns.push_back(buckets.vector());
    sink.consume(worker, morsel, batch);
    sink.endMorsel(worker, morsel);
  };
  parallelFor(kMorsels, task, kWorkers);
  sink.finish();
}

std::vector<size_t> numbersIn(const NewFile& file) {
  std::vector<size_t> numbers;
  const std::string text = *readFile(file.path);
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty()) numbers.push_back(*toInteger(trim(line)));
  }
  return numbers;
}

void checkWrite(const Shape& shape) {
  const Sandbox box;
  Client client(box);
  Transaction transaction(client.warehouse);
  Table table = textTable("t");
  if (!shape.joinable) table.properties["serialization.encoding"] = "UTF-8";
  const Destination destination =
      makeDestination(box / "warehouse/t", client.warehouse.tables().layout(table, table.storage));
  const auto writer =
      makeTableWriter(transaction, {.columns = table.columns(),
                                    .dynamicKeyCount = shape.partitions > 0 ? 1U : 0U,
                                    .bucketCount = shape.buckets,
                                    .destinationOf = [&](const auto&) { return destination; }});
  produce(*writer, shape);

  const std::vector<WrittenFolder> folders = writer->takeFolders();
  REQUIRE(folders.size() == std::max<size_t>(shape.partitions, 1));
  std::vector<int> timesSeen(kRows);
  size_t misplaced = 0;
  for (const WrittenFolder& folder : folders) {
    if (shape.sorted || shape.buckets > 0)
      REQUIRE(std::cmp_equal(folder.files.size(), std::max(shape.buckets, 1)));
    uint64_t rows = 0;
    for (const NewFile& file : folder.files) {
      const std::vector<size_t> numbers = numbersIn(file);
      REQUIRE(std::is_sorted(numbers.begin(), numbers.end()) >= shape.sorted);
      rows += numbers.size();
      for (const size_t number : numbers) {
        ++timesSeen.at(number);
        misplaced += shape.partitions > 0 &&
                     number % shape.partitions != std::stoul(folder.dynamicValues[0]);
        misplaced += shape.buckets > 0 && file.name != dataFileName(number % shape.buckets);
      }
    }
    REQUIRE(folder.rows == rows);
  }
  CHECK(misplaced == 0);
  CHECK(timesSeen == std::vector(kRows, 1));
}

TEST_CASE("each row is written once, to its partition and bucket, and in order if sorted") {
  for (const size_t partitions : {0, 6}) {
    for (const int buckets : {0, 4}) {
      checkWrite({partitions, buckets});
      checkWrite({partitions, buckets, true});
      checkWrite({partitions, buckets, true, false});
    }
  }
}

TEST_CASE("more partitions and rows than memory holds are stashed and spilled") {
  const size_t usualLimit = memory::limit();
  memory::setLimit(16 << 20);
  checkWrite({.partitions = 200, .padding = 400});
  checkWrite({.partitions = 200, .sorted = true, .joinable = false, .padding = 400});
  memory::setLimit(usualLimit);
}

}  // namespace
}  // namespace hqlc::test
