#include "cli/output/grid.h"

#include <unistd.h>

#include <algorithm>

#include "cli/terminal.h"
#include "common/render_diagnostic.h"
#include "common/values/utf8.h"

namespace hqlc::cli {
namespace {

constexpr size_t kPageRows = 10'000;
constexpr size_t kPageBytes = size_t{16} << 20;
constexpr size_t kWriteBytes = size_t{128} << 10;
/// A wider value sticks out, instead of padding every other row to its width.
constexpr size_t kMaxWidth = 1000;
/// What a box of one column adds to its width.
constexpr size_t kFrameWidth = 5;

size_t cellWidth(std::string_view cell) { return isAscii(cell) ? cell.size() : displayWidth(cell); }

/// Calls `visit` for each piece that `terminator` ends.
void forEachPiece(std::string_view text, char terminator, const auto& visit) {
  for (size_t at = 0, end = 0; (end = text.find(terminator, at)) != text.npos; at = end + 1)
    visit(text.substr(at, end - at));
}

class GridOutput : public OrderedOutput {
 public:
  GridOutput(GridStyle style, std::vector<std::string> names, BatchFormat cells, Write write)
      : OrderedOutput("", std::move(cells), [this](std::string_view rows) { addRows(rows); }),
        isBox_(style == GridStyle::Box),
        names_(std::move(names)),
        write_(std::move(write)),
        maxWidth_(std::max(terminalWidth(STDOUT_FILENO).value_or(kMaxWidth), 2 * kFrameWidth) -
                  kFrameWidth) {
    for (const std::string& name : names_) widths_.push_back(cellWidth(name));
  }

  void finish() override {
    printPage();
    isBox_ ? appendRule('+') : out_.push_back('\n');
    flush();
  }

 private:
  void addRows(std::string_view rows) {
    forEachPiece(rows, '\n', [&](std::string_view row) {
      const size_t start = page_.size();
      page_.append(row) += '\t';
      size_t column = 0;
      forEachPiece(std::string_view(page_).substr(start), '\t', [&](std::string_view cell) {
        size_t& width = widths_[column++];
        width = std::max(width, std::min(cellWidth(cell), maxWidth_));
      });
      if (++pageRows_ == kPageRows || page_.size() > kPageBytes) printPage();
    });
  }

  void printPage() {
    if (printedWidths_.empty() || (isBox_ && printedWidths_ != widths_)) appendHeader();
    printedWidths_ = widths_;
    size_t column = 0;
    forEachPiece(page_, '\t', [&](std::string_view cell) {
      appendCell(cell, column, false);
      column = (column + 1) % widths_.size();
      if (out_.size() > kWriteBytes && column == 0) flush();
    });
    flush();
    page_.clear();
    pageRows_ = 0;
  }

  void appendHeader() {
    if (isBox_) appendRule('+');
    for (size_t i = 0; i < names_.size(); ++i) appendCell(names_[i], i, isBox_);
    appendRule(isBox_ ? '+' : '|');
  }

  /// Beeline leaves one more space than the widest value needs.
  size_t paddedWidth(size_t column) const { return widths_[column] + (isBox_ ? 1 : 0); }

  void appendCell(std::string_view cell, size_t column, bool isCentered) {
    const size_t padding = paddedWidth(column) - std::min(paddedWidth(column), cellWidth(cell));
    const size_t left = isCentered ? padding / 2 : 0;
    out_.append("| ").append(left, ' ').append(cell).append(padding - left + 1, ' ');
    if (column + 1 == widths_.size()) out_ += "|\n";
  }

  void appendRule(char joint) {
    for (size_t i = 0; i < widths_.size(); ++i) (out_ += joint).append(paddedWidth(i) + 2, '-');
    (out_ += joint) += '\n';
  }

  void flush() {
    write_(out_);
    out_.clear();
  }

  const bool isBox_;
  const std::vector<std::string> names_;
  const Write write_;
  const size_t maxWidth_;
  std::vector<size_t> widths_;
  std::vector<size_t> printedWidths_;
  /// The cells that wait to be printed, each ended by a tab.
  std::string page_;
  size_t pageRows_ = 0;
  std::string out_;
};

}  // namespace

std::unique_ptr<OrderedOutput> makeGridOutput(GridStyle style, std::vector<std::string> names,
                                              BatchFormat cells, OrderedOutput::Write write) {
  return std::make_unique<GridOutput>(style, std::move(names), std::move(cells), std::move(write));
}

}  // namespace hqlc::cli
