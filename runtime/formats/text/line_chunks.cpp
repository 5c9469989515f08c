#include "runtime/formats/text/line_chunks.h"

#include <algorithm>

#include "common/strings.h"
#include "runtime/formats/hadoop/codec_names.h"
#include "runtime/formats/serde/transcoder.h"

namespace hqlc {
namespace {

/// With its index and its parsed columns, a chunk stays in the second-level cache.
constexpr size_t kChunkBytes = 240 << 10;
constexpr size_t kMaxLineBytes = 1 << 30;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr size_t kNowhere = std::string_view::npos;

bool isLineBreak(char c) { return c == '\n' || c == '\r'; }

uint64_t lineCount(const Properties& properties, std::string_view key) {
  const std::string_view text = lookup(properties, key).value_or("0");
  const std::optional<int64_t> count = toInteger(trim(text));
  if (!count || *count > INT32_MAX) fail("{} must be an INT, not '{}'", key, text);
  return std::max<int64_t>(*count, 0);
}

/// `lines` ends with a line break; the result ends with the one before.
std::string_view withoutLastLine(const LineOptions& options, std::string_view lines) {
  const size_t plainBreak = lines.ends_with("\r\n") ? 2 : 1;
  lines.remove_suffix(options.lineBreak.empty() ? plainBreak : options.lineBreak.size());
  return lines.substr(0, options.wholeLines(lines));
}

}  // namespace

LineOptions::LineOptions(const FileLayout& layout)
    : encoding(encodingOf(layout.properties)),
      headerLines(lineCount(layout.properties, "skip.header.line.count")),
      footerLines(lineCount(layout.properties, "skip.footer.line.count")) {
  constexpr std::string_view kKey = "textinputformat.record.delimiter";
  lineBreak = lookup(layout.properties, kKey).value_or(layout.settings->text(kKey));
}

std::string_view LineOptions::takeLine(std::string_view& text) const {
  size_t length = 0;
  size_t breakSize = lineBreak.size();
  if (lineBreak.empty()) {
    // In windows, so that text with only one kind of break is not searched to its end for the
    // other.
    constexpr size_t kWindow = 1024;
    while (length < text.size() && !isLineBreak(text[length])) {
      std::string_view window = text.substr(length, kWindow);
      window = window.substr(0, window.find('\n'));
      length += std::min(window.find('\r'), window.size());
    }
    breakSize = text.substr(length).starts_with("\r\n") ? 2 : 1;
  } else {
    length = std::min(text.find(lineBreak), text.size());
  }
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(std::min(length + breakSize, text.size()));
  return line;
}

size_t LineOptions::wholeLines(std::string_view text) const {
  if (lineBreak.empty()) return text.rend() - std::find_if(text.rbegin(), text.rend(), isLineBreak);
  size_t end = 0;  // Forwards, since a break such as "||" may overlap itself.
  for (size_t at = 0; (at = text.find(lineBreak, end)) != kNowhere;) end = at + lineBreak.size();
  return end;
}

TextFile::TextFile(const FileInfo& file, const LineOptions& options)
    : RowFile(file), codec(codecOfPath(file.path).codec) {
  isSplittable = file.size >= kSplitBytes && codec == Codec::None && options.footerLines == 0 &&
                 options.lineBreak.empty() && keepsAsciiLineBreaks(options.encoding);
  if (isSplittable && options.headerLines > 0) {
    // Only the first split skips lines, so it must hold them all.
    const std::string head = InputFile(file.path).head(64 << 10);
    const uint64_t lines = std::count(head.begin(), head.end(), '\n');
    isSplittable = lines >= options.headerLines;
  }
}

void LineChunks::start(const TextFile& file, size_t split) {
  file_ = &file;
  input_.reopen(file.info.path);
  const uint64_t nominalEnd = file.splitStart(split + 1);
  begin_ = lineStartFrom(file.splitStart(split), nominalEnd);
  end_ = begin_ >= nominalEnd ? begin_ : lineStartFrom(nominalEnd, file.info.size);
  stream_ = openStream(begin_, end_);
  consumed_ = filled_ = given_ = 0;
  headerLeft_ = split == 0 ? options_.headerLines : 0;
  atEnd_ = false;
}

/// The first place from `offset` on where a line starts, or else `limit`.
uint64_t LineChunks::lineStartFrom(uint64_t offset, uint64_t limit) const {
  if (offset == 0) return 0;
  constexpr size_t kWindow = 4096;
  char window[kWindow + 1];
  for (uint64_t at = offset - 1; at + 1 < limit; at += kWindow) {
    const size_t size = input_.readUpTo(at, window, sizeof window);
    const size_t searched = std::min(size, kWindow);
    const size_t found = std::find_if(window, window + searched, isLineBreak) - window;
    if (found == searched) continue;
    const bool isCrLf = std::string_view(window, size).substr(found).starts_with("\r\n");
    return std::min(at + found + (isCrLf ? 2 : 1), limit);
  }
  return limit;
}

std::unique_ptr<ByteStream> LineChunks::openStream(uint64_t begin, uint64_t end) const {
  return decoding(options_.encoding,
                  decompressing(file_->codec, streamOfRange(input_, begin, end)));
}

void LineChunks::readMore() {
  if (filled_ >= kMaxLineBytes) fail("a line is longer than the limit of 1 GB");
  size_t step = std::max(kChunkBytes, filled_);
  if (file_->codec == Codec::None && options_.encoding.empty()) {
    step = std::min<uint64_t>(step, end_ - begin_ - consumed_ - filled_ + 1);
  }
  const std::string_view lineBreak =
      options_.lineBreak.empty() ? std::string_view("\n") : options_.lineBreak;
  buffer_.reserve(filled_ + step + lineBreak.size(), filled_);
  const size_t count = stream_->readFully(buffer_.data() + filled_, step);
  filled_ += count;
  atEnd_ = count < step;
  const std::string_view text(buffer_.data(), filled_);
  if (atEnd_ && options_.wholeLines(text) < filled_ && text != kByteOrderMark) {
    filled_ += lineBreak.copy(buffer_.data() + filled_, lineBreak.size());
  }
}

std::string_view LineChunks::nextWithHeader() {
  if (given_ > 0) std::memmove(buffer_.data(), buffer_.data() + given_, filled_ - given_);
  consumed_ += given_;
  filled_ -= given_;
  std::string_view lines;
  while (lines.empty() && !atEnd_) {
    readMore();
    lines = {buffer_.data(), filled_};
    // Its line feed may be the next byte to come.
    if (!atEnd_ && lines.ends_with('\r')) lines.remove_suffix(1);
    lines = lines.substr(0, options_.wholeLines(lines));
    for (uint64_t held = 0; held < options_.footerLines && !lines.empty(); ++held) {
      lines = withoutLastLine(options_, lines);
    }
  }
  given_ = lines.size();
  return lines;
}

std::string_view LineChunks::next() {
  std::string_view lines;
  while (lines.empty() && !atEnd_) {
    lines = nextWithHeader();
    startsFile_ = begin_ + consumed_ == 0;
    if (startsFile_ && lines.starts_with(kByteOrderMark))
      lines.remove_prefix(kByteOrderMark.size());
    for (; headerLeft_ > 0 && !lines.empty(); --headerLeft_) {
      options_.takeLine(lines);
      startsFile_ = false;
    }
  }
  return lines;
}

uint64_t LineChunks::countLines(ByteStream& stream, uint64_t bytes) const {
  const Block block(kChunkBytes);
  uint64_t lines = 0;
  bool afterCr = false;
  while (const size_t size = stream.readFully(block.data(), std::min(bytes, kChunkBytes))) {
    bytes -= size;
    std::string_view text(block.data(), size);
    if (afterCr && text.starts_with('\n')) text.remove_prefix(1);
    afterCr = text.ends_with('\r');
    for (text = text.substr(0, options_.wholeLines(text)); !text.empty(); ++lines) {
      options_.takeLine(text);
    }
  }
  return lines;
}

uint64_t LineChunks::lineNumberOf(const char* place) const {
  return 1 + countLines(*streamOfRange(input_, 0, begin_), begin_) +
         countLines(*openStream(begin_, end_), offsetOf(place) - begin_);
}

}  // namespace hqlc
