#include "analyzer/ddl/storage_clauses.h"

#include <fmt/format.h>

#include "analyzer/ddl/ddl_context.h"
#include "common/catalog/storage_formats.h"
#include "common/strings.h"

namespace hqlc::ddl {
namespace {

constexpr std::string_view kDefaultHandler =
    "org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler";

void applyNamedFormat(std::string_view name, Span span, const Settings& settings,
                      Storage& storage) {
  const NamedFormat* format = findNamedFormat(name);
  if (format == nullptr) {
    throw Error(
        refusal(0, span,
                fmt::format("Unrecognized file format in STORED AS clause: '{}'", toUpper(name)))
            .withHelp("Hive has TEXTFILE, SEQUENCEFILE, RCFILE, ORC, PARQUET, AVRO and JSONFILE"));
  }
  storage.inputFormat = format->inputFormat;
  storage.outputFormat = format->outputFormat;
  if (format->container == Container::RcFile) {
    storage.serde = settings.text("hive.default.rcfile.serde");
  } else {
    storage.serde = format->serde.empty() ? settings.text("hive.default.serde") : format->serde;
  }
}

/// Two output formats have a plain class too, which Hive cannot write through.
std::string_view plainOutputFormat(Container container) {
  if (container == Container::Text) return "org.apache.hadoop.hive.ql.io.IgnoreKeyTextOutputFormat";
  return container == Container::Sequence ? "org.apache.hadoop.mapred.SequenceFileOutputFormat"
                                          : "";
}

std::string hiveOutputFormat(const ast::Text& written) {
  const std::string& name = written.value;
  const Container container = containerOfOutputFormat(name);
  if (written && name == plainOutputFormat(container))
    return std::string(namedFormatOf(container).outputFormat);
  if (name.starts_with("org.apache.hadoop.mapred")) {
    refuse(10055, written.span,
           "Output Format must implement HiveOutputFormat, otherwise it should be either "
           "IgnoreKeyTextOutputFormat or SequenceFileOutputFormat");
  }
  return name;
}

}  // namespace

void applyFileFormat(const ast::FileFormat& format, const Settings& settings, Storage& storage) {
  if (format.handler.value == kDefaultHandler) {
    applyNamedFormat("SEQUENCEFILE", format.span, settings, storage);
  } else if (format.format && !format.format.opaque) {
    applyNamedFormat(format.format.text, format.format.span, settings, storage);
  } else {
    storage.inputFormat = format.inputFormat.value;
    storage.outputFormat = hiveOutputFormat(format.outputFormat);
    storage.serde = format.serde ? format.serde.value : settings.text("hive.default.serde");
  }
  putProperties(format.handlerProperties, storage.serdeProperties);
}

void alterFileFormat(const ast::FileFormat& format, const Settings& settings, Storage& storage) {
  applyFileFormat(format, settings, storage);
  const std::string_view plain = plainOutputFormat(containerOfOutputFormat(storage.outputFormat));
  if (format.outputFormat) {
    storage.outputFormat = format.outputFormat.value;
  } else if (!plain.empty()) {
    storage.outputFormat = plain;
  }
}

void applyRowFormat(const ast::RowFormat& format, Storage& storage) {
  if (format.serde) storage.serde = format.serde.value;
  putProperties(format.serdeProperties, storage.serdeProperties);

  const ast::Text& lines = format.lineDelimiter;
  if (lines && !lines.opaque && lines.value != "\n" && lines.value != "10") {
    refuse(0, lines.span, "LINES TERMINATED BY only supports newline '\\n' right now",
           "bad-delimiter");
  }
  const auto put = [&](const char* key, const ast::Text& text) {
    if (text) storage.serdeProperties[key] = text.value;
  };
  put("field.delim", format.fieldDelimiter);
  put("serialization.format", format.fieldDelimiter);
  put("escape.delim", format.escape);
  put("collection.delim", format.itemDelimiter);
  put("mapkey.delim", format.keyDelimiter);
  put("line.delim", format.lineDelimiter);
  put("serialization.null.format", format.nullText);
}

Storage storageOf(const ast::Storage& clauses, std::string_view defaultFormat,
                  const Settings& settings) {
  Storage storage{.location = clauses.location.value};
  storage.serdeProperties["serialization.format"] = "1";
  if (clauses.fileFormat) {
    applyFileFormat(*clauses.fileFormat, settings, storage);
  } else {
    applyNamedFormat(defaultFormat, {}, settings, storage);
  }
  if (clauses.rowFormat) applyRowFormat(*clauses.rowFormat, storage);
  return storage;
}

std::string_view defaultFormatOf(TableKind kind, const Settings& settings) {
  if (kind == TableKind::MaterializedView) return settings.text("hive.materializedview.fileformat");
  const std::string_view managed = settings.text("hive.default.fileformat.managed");
  if (kind == TableKind::Managed && !equalsIgnoreCase(managed, "none")) return managed;
  return settings.text("hive.default.fileformat");
}

}  // namespace hqlc::ddl
