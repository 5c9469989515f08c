#include "cli/session_options.h"
#include "common/strings.h"
#include "driver/spark/task.h"

namespace hqlc::cli {
namespace {

int run(const Arguments& arguments) {
  const auto numberOf = [&](std::string_view option, int64_t least) {
    return static_cast<uint32_t>(arguments.number(option, least, INT32_MAX));
  };
  const spark::TaskPlace place{.index = numberOf("--index", 0),
                               .count = numberOf("--tasks", 1),
                               .partitions = numberOf("--partitions", 1)};
  if (place.index >= place.count) fail("--index must be less than --tasks");
  setMemoryLimit(arguments);
  spark::runTask(arguments.value("order").value_or(""), place);
  return 0;
}

}  // namespace

Command sparkTaskCommand() {
  return {.summary = "Run one task on a Spark node; only Spark calls it",
          .options = {{"order", "FILE", "What to run, as the driver wrote it"},
                      {"--index", "N", "Which task this is, from 0"},
                      {"--tasks", "N", "How many tasks share the input"},
                      {"--partitions", "N", "How many tasks read a shuffle"},
                      {"--memory-limit", "SIZE", "Spill to disk beyond this"}},
          .examples = "  hqlc spark-task order-1 --index 0 --tasks 2 --partitions 2",
          .run = run};
}

}  // namespace hqlc::cli
