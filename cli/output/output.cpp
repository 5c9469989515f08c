#include "cli/output/output.h"

#include <set>

#include "cli/output/escapes.h"
#include "cli/output/grid.h"
#include "cli/output/json_value.h"
#include "cli/output/tab_format.h"
#include "common/render_diagnostic.h"
#include "common/strings.h"
#include "common/values/text.h"
#include "common/values/utf8.h"

namespace hqlc::cli {
namespace {

using Output = std::unique_ptr<OrderedOutput>;
using Write = OrderedOutput::Write;
using Escape = void (*)(std::string& out, std::string_view text);

/// A format in which a row is its values with fixed text around them.
struct RowFormat {
  void operator()(std::string& out, const Batch& batch) const {
    for (uint32_t row = 0; row < batch.rows; ++row) {
      for (size_t i = 0; i < before.size(); ++i) {
        const Type& type = schema.columns[i].type;
        const Datum value = batch.columns[i].at(row, type.width());
        out += before[i];
        if (value.isNull) {
          out += nullText;
        } else {
          // DESCRIBE pads its cells for the hive CLI's tabs.
          appendValue(out, type,
                      schema.isListing ? Datum::ofBytes(withoutPadding(value.bytes())) : value);
        }
      }
      out += rowEnd;
    }
  }

  ResultSchema schema;
  void (*appendValue)(std::string& out, const Type& type, const Datum& value);
  std::string_view nullText;
  /// One for each column.
  std::vector<std::string> before;
  std::string_view rowEnd = "\n";
};

template <Escape escape>
void appendEscaped(std::string& out, const Type& type, const Datum& value) {
  if (type.physical() != Physical::Bytes) return appendText(out, type, value);
  if (type.is(TypeKind::String)) return escape(out, value.bytes());
  std::string text;
  appendText(text, type, value);
  escape(out, text);
}

std::vector<std::string> escapedNames(const ResultSchema& schema, Escape escape) {
  std::vector<std::string> names;
  for (const ResultColumn& column : schema.columns) escape(names.emplace_back(), column.name);
  return names;
}

std::vector<std::string> separators(const ResultSchema& schema, const char* separator) {
  std::vector<std::string> before(schema.columns.size(), separator);
  before.front().clear();
  return before;
}

std::string_view visibleNull(const ResultSchema& schema) { return schema.isListing ? "" : "NULL"; }

Output openTabs(const ResultSchema& schema, const Settings& settings, Write write) {
  return std::make_unique<OrderedOutput>(tabHeader(schema, settings), tabFormat(schema, settings),
                                         std::move(write));
}

template <GridStyle style, Escape escape>
Output openGrid(const ResultSchema& schema, const Settings&, Write write) {
  return makeGridOutput(
      style, escapedNames(schema, escape),
      RowFormat{schema, appendEscaped<escape>, visibleNull(schema), separators(schema, "\t")},
      std::move(write));
}

Output openVertical(const ResultSchema& schema, const Settings&, Write write) {
  std::vector<std::string> labels = escapedNames(schema, appendVisible);
  size_t width = 0;
  for (const std::string& label : labels) width = std::max(width, displayWidth(label));
  for (size_t i = 0; i < labels.size(); ++i) {
    labels[i].append(width + 2 - displayWidth(labels[i]), ' ');
    if (i > 0) labels[i].insert(0, "\n");
  }
  return std::make_unique<OrderedOutput>(
      "", RowFormat{schema, appendEscaped<appendVisible>, visibleNull(schema), labels, "\n\n"},
      std::move(write));
}

Output openCsv(const ResultSchema& schema, const Settings&, Write write) {
  return std::make_unique<OrderedOutput>(
      join(escapedNames(schema, appendCsv), ",") + '\n',
      RowFormat{schema, appendEscaped<appendCsv>, "", separators(schema, ",")}, std::move(write));
}

Output openJsonLines(const ResultSchema& schema, const Settings&, Write write) {
  std::vector<std::string> keys;
  std::set<std::string> taken;
  for (const ResultColumn& column : schema.columns) {
    // Readers keep only one of two members with the same name.
    std::string name = column.name;
    while (!taken.insert(name).second) name += '_' + std::to_string(keys.size() + 1);
    std::string& key = keys.emplace_back(keys.empty() ? "{" : ",");
    appendJsonText(key, name);
    key += ':';
  }
  return std::make_unique<OrderedOutput>(
      "", RowFormat{schema, appendJsonValue, "null", keys, "}\n"}, std::move(write));
}

struct Format {
  std::string_view name;
  Output (*open)(const ResultSchema&, const Settings&, Write);
};

constexpr Format kFormats[] = {
    {"hive", openTabs},         {"table", openGrid<GridStyle::Box, appendVisible>},
    {"vertical", openVertical}, {"csv", openCsv},
    {"jsonl", openJsonLines},   {"markdown", openGrid<GridStyle::Markdown, appendMarkdown>},
};

}  // namespace

std::vector<std::string> formatNames() {
  std::vector<std::string> names;
  for (const Format& format : kFormats) names.emplace_back(format.name);
  return names;
}

Output openOutput(const ResultSchema& schema, const Settings& settings, Write write) {
  const std::string_view name = settings.text(kFormatSetting);
  for (const Format& format : kFormats) {
    if (equalsIgnoreCase(format.name, name)) return format.open(schema, settings, std::move(write));
  }
  fail("{} is '{}', but must be one of {}", kFormatSetting, name, join(formatNames(), ", "));
}

}  // namespace hqlc::cli
