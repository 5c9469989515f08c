// Runs the files in plans/ over the tables in tables.hql. Cases are set apart by empty lines; each
// is some HiveQL and then its optimised plans, on lines that start with `-- | `.
#include <doctest/doctest.h>

#include <filesystem>

#include "analyzer/planner.h"
#include "common/strings.h"

namespace hqlc {
namespace {

constexpr std::string_view kPlanPrefix = "-- | ";

struct PlanCase {
  std::string script;
  std::string plans;
};

std::vector<PlanCase> casesIn(const std::string& text) {
  std::vector<PlanCase> cases(1);
  for (const std::string_view line : split(trim(text), '\n')) {
    if (line.empty()) {
      cases.emplace_back();
    } else if (line.starts_with(kPlanPrefix)) {
      cases.back().plans += std::string(line.substr(kPlanPrefix.size())) + '\n';
    } else {
      cases.back().script += std::string(line) + '\n';
    }
  }
  return cases;
}

TEST_CASE("queries get the plans that the case files show") {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator("analyzer/plans")) {
    for (const PlanCase& each : casesIn(readTestFile(entry.path()))) {
      INFO(entry.path().string(), "\n", each.script);
      CHECK("\n" + Planner().plansOf(each.script) == "\n" + each.plans);
      ++count;
    }
  }
  CHECK(count > 0);
}

}  // namespace
}  // namespace hqlc
