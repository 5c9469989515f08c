#include <algorithm>

#include "cli/console.h"
#include "cli/session_options.h"
#include "cli/terminal.h"

namespace hqlc::cli {
namespace {

/// In the order of ExplainStage.
std::vector<std::string> stageNames() {
  return {"ast", "bound", "optimized", "pipelines", "llvm", "asm"};
}

/// Each statement's result is one JSON object; this prints them as one array.
class JsonArrayConsole : public Console, private BatchSink {
 public:
  using Console::Console;

  BatchSink& openResult(const ResultSchema&) override { return *this; }
  void close() const { writeOutput(isEmpty_ ? "[]\n" : "\n]\n"); }

 private:
  void consume(size_t, size_t, const Batch& batch) override {
    writeOutput(std::exchange(isEmpty_, false) ? "[\n" : ",\n");
    writeOutput(batch.columns[0].as<StringRef>()->view());
  }

  bool isEmpty_ = true;
};

int explain(const Arguments& arguments) {
  std::vector<Script> scripts;
  for (const std::string& path : arguments.all("files")) scripts.push_back(readScript(path));
  if (const auto text = arguments.value("-e")) scripts.push_back(makeScript("<-e>", *text));
  if (scripts.empty()) fail("name a script, or give one with -e; see hqlc explain --help");

  const std::vector<std::string> stages = stageNames();
  const auto stage =
      std::find(stages.begin(), stages.end(), arguments.value("--stage").value_or("optimized"));
  const bool json = arguments.value("--format") == "json";
  ConnectionOptions options = connectionOptionsOf(arguments);
  options.explain = {static_cast<ExplainStage>(stage - stages.begin()), json};
  Connection connection(std::move(options));
  if (!json) {
    Console console(connection.session(), {.silent = true});
    return runScripts(connection, arguments, scripts, console);
  }
  JsonArrayConsole console(connection.session(), {.silent = true});
  const int status = runScripts(connection, arguments, scripts, console);
  console.close();
  return status;
}

}  // namespace

Command explainCommand() {
  return {.summary = "Show how each statement would run, running and changing nothing",
          .options = withSessionOptions({
              {"files", "FILE", "Scripts; - is standard input", true},
              {"-e", "SQL", "Explain these statements"},
              {"--stage", "STAGE", "How far to compile (default: optimized)", false, stageNames()},
              {"--format", "FORMAT", "Default: text", false, {"text", "json"}},
          }),
          .examples =
              "  hqlc explain daily.hql\n"
              "  hqlc explain --stage llvm -e 'SELECT sum(amount) FROM sales'",
          .run = explain};
}

}  // namespace hqlc::cli
