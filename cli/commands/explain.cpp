#include <algorithm>

#include "cli/console.h"
#include "cli/session_options.h"
#include "cli/terminal.h"
#include "common/strings.h"
#include "driver/pictures/plan_picture.h"

namespace hqlc::cli {
namespace {

/// In the order of ExplainStage.
std::vector<std::string> stageNames() {
  return {"ast", "bound", "optimized", "pipelines", "llvm", "asm"};
}

/// Keeps each statement's result, which is one JSON object.
class JsonConsole : public Console, private BatchSink {
 public:
  using Console::Console;

  BatchSink& openResult(const ResultSchema&) override { return *this; }

  std::vector<std::string> objects;

 private:
  void consume(size_t, size_t, const Batch& batch) override {
    objects.emplace_back(batch.columns[0].as<StringRef>()->view());
  }
};

std::string pageOf(const std::vector<std::string>& explanations) {
  std::vector<pictures::Picture> plans;
  for (const std::string& explanation : explanations) {
    for (pictures::Picture& plan : pictures::planPictures(explanation))
      plans.push_back(std::move(plan));
  }
  if (plans.empty()) fail("there is no plan to draw, since no statement runs a query");
  return pictures::renderPage(plans);
}

ExplainOptions explainOptionsOf(const Arguments& arguments, std::string_view format) {
  const std::vector<std::string> stages = stageNames();
  const auto named =
      std::find(stages.begin(), stages.end(), arguments.value("--stage").value_or("optimized"));
  const auto stage = static_cast<ExplainStage>(named - stages.begin());
  if (stage != ExplainStage::Optimized && arguments.has("--analyze"))
    fail("--analyze goes only with --stage optimized");
  if (stage != ExplainStage::Optimized && stage != ExplainStage::Bound && format == "html")
    fail("--format html draws the stages bound and optimized");
  return {stage, format != "text", arguments.has("--analyze")};
}

int explain(const Arguments& arguments) {
  std::vector<Script> scripts;
  for (const std::string& path : arguments.all("files")) scripts.push_back(readScript(path));
  if (const auto text = arguments.value("-e")) scripts.push_back(makeScript("<-e>", *text));
  if (scripts.empty()) fail("name a script, or give one with -e; see hqlc explain --help");

  const std::string format = arguments.value("--format").value_or("text");
  ConnectionOptions options = connectionOptionsOf(arguments);
  options.explain = explainOptionsOf(arguments, format);
  Connection connection(std::move(options));
  if (format == "text") {
    Console console(connection.session(), {.silent = true});
    return runScripts(connection, arguments, scripts, console);
  }
  JsonConsole console(connection.session(), {.silent = true});
  const int status = runScripts(connection, arguments, scripts, console);
  if (format == "json") {
    writeOutput(console.objects.empty() ? "[]\n" : "[\n" + join(console.objects, ",\n") + "\n]\n");
  } else if (status == 0) {
    writeOutput(pageOf(console.objects));
  }
  return status;
}

}  // namespace

Command explainCommand() {
  return {.summary = "Show how each statement would run, changing nothing",
          .options = withSessionOptions({
              {"files", "FILE", "Scripts; - is standard input", true},
              {"-e", "SQL", "Explain these statements"},
              {"--stage", "STAGE", "How far to compile (default: optimized)", false, stageNames()},
              {"--analyze", "", "Run the queries for their rows and times; write nothing"},
              {"--format",
               "FORMAT",
               "Default: text; html needs Graphviz",
               false,
               {"text", "json", "html"}},
          }),
          .examples =
              "  hqlc explain daily.hql\n"
              "  hqlc explain --analyze --format html daily.hql > plan.html\n"
              "  hqlc explain --stage llvm -e 'SELECT sum(amount) FROM sales'",
          .run = explain};
}

}  // namespace hqlc::cli
