#include "driver/testing/row_diff.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/render_diagnostic.h"
#include "common/strings.h"
#include "common/values/text.h"

namespace hqlc::testing {
namespace {

constexpr size_t kMaxShown = 20;
/// Each unmatched row looks for its likeness among this many others, which keeps the time linear.
constexpr size_t kPairingWindow = 200;
/// The last digits of a floating-point sum depend on the order of its rows.
constexpr double kDoubleTolerance = 1e-12;
constexpr double kFloatTolerance = 1e-6;

/// At least one of the two is there.
struct Difference {
  const Row* expected = nullptr;
  const Row* actual = nullptr;
};

bool isClose(double a, double b, double tolerance) {
  return std::isfinite(a - b) && std::abs(a - b) <= tolerance * std::max(std::abs(a), std::abs(b));
}

bool isSame(const Value& a, const Value& b) {
  if (compareValues(a.type(), a.datum(), b.datum()) == 0) return true;
  if (a.isNull() || b.isNull() || !a.type().isFloating()) return false;
  return a.type().is(TypeKind::Float)
             ? isClose(a.datum().as<float>(), b.datum().as<float>(), kFloatTolerance)
             : isClose(a.datum().as<double>(), b.datum().as<double>(), kDoubleTolerance);
}

size_t countDifferingCells(const Row& a, const Row& b) {
  size_t count = 0;
  for (size_t i = 0; i < a.size(); ++i) count += isSame(a[i], b[i]) ? 0 : 1;
  return count;
}

bool sortsBefore(const Row* a, const Row* b) {
  return std::lexicographical_compare(a->begin(), a->end(), b->begin(), b->end(),
                                      [](const Value& x, const Value& y) {
                                        return compareValues(x.type(), x.datum(), y.datum()) < 0;
                                      });
}

std::vector<const Row*> sorted(const std::vector<Row>& rows) {
  std::vector<const Row*> pointers;
  pointers.reserve(rows.size());
  for (const Row& row : rows) pointers.push_back(&row);
  std::sort(pointers.begin(), pointers.end(), sortsBefore);
  return pointers;
}

std::vector<const Row*> without(const std::vector<const Row*>& rows,
                                const std::vector<const Row*>& others) {
  std::vector<const Row*> rest;
  std::set_difference(rows.begin(), rows.end(), others.begin(), others.end(),
                      std::back_inserter(rest), sortsBefore);
  return rest;
}

/// Gives each expected row that has no partner the most similar of the spare rows, if that differs
/// in at most `most` cells. The row taken becomes null in `spare`.
void pairUp(std::vector<Difference>& differences, std::vector<const Row*>& spare, size_t most) {
  size_t first = 0;
  for (Difference& difference : differences) {
    if (difference.actual != nullptr) continue;
    while (first < spare.size() && spare[first] == nullptr) ++first;
    const Row** best = nullptr;
    size_t fewest = most + 1;
    for (size_t i = first; i < std::min(spare.size(), first + kPairingWindow) && fewest > 0; ++i) {
      const size_t count =
          spare[i] != nullptr ? countDifferingCells(*difference.expected, *spare[i]) : fewest;
      if (count < fewest) best = &spare[i];
      fewest = std::min(fewest, count);
    }
    if (best != nullptr) std::swap(difference.actual, *best);
  }
}

std::vector<Difference> compareUnordered(const std::vector<Row>& expected,
                                         const std::vector<Row>& actual, size_t width) {
  const std::vector<const Row*> wanted = sorted(expected);
  const std::vector<const Row*> found = sorted(actual);
  std::vector<const Row*> spare = without(found, wanted);
  std::vector<Difference> differences;
  for (const Row* row : without(wanted, found)) differences.push_back({row});
  pairUp(differences, spare, 0);
  std::erase_if(differences, [](const Difference& each) { return each.actual != nullptr; });
  pairUp(differences, spare, width - 1);
  for (const Row* row : spare) {
    if (row != nullptr) differences.push_back({nullptr, row});
  }
  return differences;
}

std::vector<Difference> compareInOrder(const std::vector<Row>& expected,
                                       const std::vector<Row>& actual) {
  std::vector<Difference> differences;
  for (size_t i = 0; i < expected.size(); ++i) {
    if (countDifferingCells(expected[i], actual[i]) > 0)
      differences.push_back({&expected[i], &actual[i]});
  }
  return differences;
}

/// The chosen columns of the rows that lie in the partition.
std::vector<Row> select(const QueryResult& result, const TypedRows& expected) {
  std::vector<Row> rows;
  for (const Row& whole : result.rows) {
    Row row;
    for (const size_t column : expected.columns) row.push_back(whole[column]);
    if (std::equal(expected.partition.rbegin(), expected.partition.rend(), row.rbegin(), isSame))
      rows.push_back(std::move(row));
  }
  return rows;
}

/// Text is in quotes wherever it could be taken for something else.
std::string show(const Value& value) {
  const std::string text = toText(value);
  if (value.isNull() || value.type().isNested()) return printable(text);
  const bool isPlain = !text.empty() && text != "NULL" && text[0] != '"' && trim(text) == text &&
                       printable(text) == text;
  if (isPlain) return text;
  std::string quoted;
  appendJsonString(quoted, text);
  return printable(quoted);
}

using Line = std::vector<std::string>;

void addLines(const Difference& difference, size_t width, std::vector<Line>& lines) {
  for (const auto& [sign, row] :
       {std::pair("-", difference.expected), std::pair("+", difference.actual)}) {
    if (row == nullptr) continue;
    Line& line = lines.emplace_back(1, sign);
    for (size_t i = 0; i < width; ++i) line.push_back(show((*row)[i]));
  }
  if (difference.expected == nullptr || difference.actual == nullptr) return;
  Line carets(1);
  for (size_t i = 0; i < width; ++i) {
    const bool differs = !isSame((*difference.expected)[i], (*difference.actual)[i]);
    carets.emplace_back(differs ? std::max<size_t>(1, displayWidth(lines.back()[i + 1])) : 0, '^');
  }
  lines.push_back(std::move(carets));
}

std::string align(const std::vector<Line>& lines) {
  std::vector<size_t> widths(lines.front().size());
  for (const Line& line : lines) {
    for (size_t i = 0; i < line.size(); ++i) widths[i] = std::max(widths[i], displayWidth(line[i]));
  }
  std::string text;
  for (const Line& line : lines) {
    for (size_t i = 0; i < line.size(); ++i)
      text += line[i] + std::string(widths[i] - displayWidth(line[i]) + (i == 0 ? 1 : 2), ' ');
    text.resize(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string summarize(const std::vector<Difference>& differences, size_t expectedCount) {
  size_t changed = 0;
  size_t missing = 0;
  size_t unexpected = 0;
  for (const Difference& each : differences)
    ++(each.actual == nullptr ? missing : each.expected == nullptr ? unexpected : changed);
  return fmt::format("{} different, {} missing, {} unexpected, {} as expected", changed, missing,
                     unexpected, expectedCount - changed - missing);
}

}  // namespace

std::string diffRows(const WrittenRows& expected, const QueryResult& actual) {
  const TypedRows wanted = typeRows(expected, actual.columns);
  const std::vector<Row> found = select(actual, wanted);
  const size_t width = wanted.columns.size() - wanted.partition.size();
  std::vector<Difference> differences =
      compareUnordered(wanted.rows, found, std::max<size_t>(width, 1));
  const bool hasRightRows = differences.empty();
  if (hasRightRows && expected.ordered) differences = compareInOrder(wanted.rows, found);
  if (differences.empty()) return "";

  std::vector<Line> lines(1, Line(1));
  for (size_t i = 0; i < width; ++i)
    lines[0].push_back(printable(actual.columns[wanted.columns[i]].name));
  for (size_t i = 0; i < std::min(differences.size(), kMaxShown); ++i)
    addLines(differences[i], width, lines);
  std::string text = hasRightRows ? "the right rows in the wrong order"
                                  : summarize(differences, wanted.rows.size());
  text += " (- expected, + actual)\n" + align(lines);
  if (differences.size() > kMaxShown)
    text += fmt::format("... and {} more\n", differences.size() - kMaxShown);
  return text;
}

}  // namespace hqlc::testing
