#include "common/render_diagnostic.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "common/strings.h"
#include "common/values/utf8.h"

namespace hqlc {
namespace {

/// Of a long line, this many bytes are shown on each side of where the span starts.
constexpr size_t kBytesBefore = 80;
constexpr size_t kBytesAfter = 120;
/// What Hive's driver answers for a compile error that has no number of its own.
constexpr int kGenericErrorCode = 40000;

struct Palette {
  std::string_view accent;
  std::string_view frame;
  std::string_view bold;
  std::string_view plain;
};

Palette paletteOf(Severity severity, bool color) {
  constexpr std::string_view kAccents[] = {"\033[1;36m", "\033[1;33m", "\033[1;31m"};
  if (!color) return {};
  return {kAccents[static_cast<size_t>(severity)], "\033[1;34m", "\033[1m", "\033[0m"};
}

size_t characterStart(std::string_view text, size_t at) {
  while (at > 0 && at < text.size() && !startsCharacter(text[at])) --at;
  return at;
}

void appendExcerpt(std::string& out, Span span, std::string_view label, const Palette& palette) {
  const SourceFile::Position position = span.file->position(span.begin);
  const std::string_view line = span.file->line(position.line);
  const size_t lineStart = span.file->lineStart(position.line);
  const size_t begin =
      std::clamp<size_t>(span.begin, lineStart, lineStart + line.size()) - lineStart;
  const size_t first = characterStart(line, begin > kBytesBefore ? begin - kBytesBefore : 0);
  const size_t last = characterStart(line, std::min(line.size(), begin + kBytesAfter));
  const size_t end =
      std::clamp<size_t>(span.end, lineStart + begin, lineStart + std::max(begin, last)) -
      lineStart;

  const std::string before =
      (first > 0 ? "..." : "") + printable(line.substr(first, begin - first));
  const std::string marked = printable(line.substr(begin, end - begin));
  const std::string after =
      printable(line.substr(end, last - end)) + (last < line.size() ? "..." : "");
  const std::string number = std::to_string(position.line);
  const std::string margin(number.size(), ' ');
  const auto bar = [&](std::string_view left) {
    return fmt::format("{}{} |{}", palette.frame, left, palette.plain);
  };

  out += fmt::format("{}{}-->{} {}:{}:{}\n{}\n", margin, palette.frame, palette.plain,
                     printable(span.file->path()), position.line, position.column, bar(margin));
  out += fmt::format("{} {}{}{}\n", bar(number), before, marked, after);
  out += fmt::format(
      "{} {}{}{}{}{}{}\n", bar(margin), std::string(displayWidth(before), ' '), palette.accent,
      std::string(std::max<size_t>(1, displayWidth(marked)), label.empty() ? '^' : '-'),
      label.empty() ? "" : " ", printable(label), palette.plain);
}

void appendRemark(std::string& out, std::string_view kind, std::string_view text,
                  const Palette& palette) {
  std::string lead = fmt::format("  {}={} {}{}{}: ", palette.frame, palette.plain, palette.bold,
                                 kind, palette.plain);
  for (const std::string_view line : split(text, '\n')) {
    out += lead + printable(line) + '\n';
    lead.assign(kind.size() + 6, ' ');
  }
}

std::string hiveText(const Diagnostic& error) {
  if (!error.hiveLine.empty()) return error.hiveLine;
  const std::string code = error.code != 0 ? fmt::format("[Error {}]: ", error.code) : "";
  if (error.phase == Phase::Execution)
    return "Execution Error, return code 1. " + code + error.message;
  if (error.phase == Phase::Semantic) return "SemanticException " + code + error.message;
  const auto position =
      error.span ? error.span.file->position(error.span.begin) : SourceFile::Position();
  return fmt::format("ParseException line {}:{} {}", position.line, position.column, error.message);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const char32_t character = readCharacter(text, at);
    if (character == '\t') {
      result += "    ";
    } else {
      const bool isControl = character < 0x20 || (character >= 0x7F && character < 0xA0);
      appendCharacter(result, !isControl         ? character
                              : character < 0x20 ? 0x2400 + character
                                                 : 0xFFFD);
    }
  }
  return result;
}

size_t displayWidth(std::string_view text) {
  size_t width = 0;
  for (size_t at = 0; at < text.size();) {
    width += utf8proc_charwidth(static_cast<utf8proc_int32_t>(readCharacter(text, at)));
  }
  return width;
}

std::string renderDiagnostic(const Diagnostic& diagnostic, bool color) {
  constexpr std::string_view kSeverities[] = {"note", "warning", "error"};
  const Palette palette = paletteOf(diagnostic.severity, color);
  std::string out = fmt::format(
      "{}{}{}{}{}: {}{}\n", palette.accent, kSeverities[static_cast<size_t>(diagnostic.severity)],
      diagnostic.rule.empty() ? "" : "[" + diagnostic.rule + "]", palette.plain, palette.bold,
      printable(diagnostic.message), palette.plain);
  if (diagnostic.span) appendExcerpt(out, diagnostic.span, "", palette);
  for (const Note& note : diagnostic.notes) {
    if (note.span) {
      appendExcerpt(out, note.span, note.message, paletteOf(Severity::Note, color));
    } else {
      appendRemark(out, "note", note.message, palette);
    }
  }
  if (!diagnostic.help.empty()) appendRemark(out, "help", diagnostic.help, palette);
  if (diagnostic.fix && diagnostic.fix->description != diagnostic.help) {
    appendRemark(out, "help", diagnostic.fix->description, palette);
  }
  return out;
}

std::string failedLine(const Diagnostic& error) { return "FAILED: " + printable(hiveText(error)); }

int exitStatusOf(const Diagnostic& error) {
  if (error.phase == Phase::Execution) return 1;
  const int status = (error.code != 0 ? error.code : kGenericErrorCode) % 256;
  return status >= 1 && status <= 127 ? status : 1;
}

}  // namespace hqlc
