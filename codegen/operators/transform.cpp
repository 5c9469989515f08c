#include "codegen/operators/translator.h"
#include "common/catalog/storage_formats.h"
#include "runtime/exec/script.h"

namespace hqlc {
namespace {

FileLayout layoutOf(Storage storage, const Settings& settings) {
  storage.inputFormat = namedFormatOf(Container::Text).inputFormat;
  storage.outputFormat = namedFormatOf(Container::Text).outputFormat;
  return {storage,
          storage.columns,
          storage.serdeProperties,
          &settings,
          [](std::string_view uri) { return std::string(uri); },
          [](const std::string&) {}};
}

}  // namespace

void translate(const Transform& transform, const Translation& at) {
  Translator& translator = at.translator;
  Settings settings = translator.session.settings;
  settings.set("hive.exec.compress.output", "false");
  settings.set("hqlc.strict.text", "false");
  // Settings reach the script as its environment, where this one tells the scripts of a plan apart.
  settings.set(std::string(settings.text("hive.script.operator.id.env.var")),
               "SCR_" + std::to_string(static_cast<uint32_t>(transform.columns[0])));
  FileLayout output = layoutOf(transform.outputFormat, settings);
  if (transform.lastColumnTakesRest)
    output.properties["serialization.last.column.takes.rest"] = "true";

  std::optional<Script> script;
  if (!translator.isDescribing()) {
    script.emplace(transform.command, layoutOf(transform.inputFormat, settings), output,
                   translator.tables.scratchFolder());
  }
  RowCollector unused(RowLayout(), translator.spill);
  at.produceInput(0, [&](Pipeline& pipeline) {
    pipeline.makeSerial();
    pipeline.run("script", transform.arguments, script ? static_cast<BatchSink&>(*script) : unused);
  });
  translator.start("read script's output", script ? script->run() : unused.source(),
                   transform.columns, at.consumer);
}

}  // namespace hqlc
