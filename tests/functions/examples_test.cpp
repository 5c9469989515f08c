#include "functions/examples.h"

#include <doctest/doctest.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "common/strings.h"

namespace hqlc {
namespace {

/// What the hqlc beside this program prints for a script.
std::string outputOf(const std::string& script) {
  namespace fs = std::filesystem;
  std::string folder = fs::temp_directory_path() / "hqlc-examples-XXXXXX";
  REQUIRE(mkdtemp(folder.data()) != nullptr);
  std::ofstream(folder + "/examples.hql") << script;
  setenv("HQLC", (fs::read_symlink("/proc/self/exe").parent_path() / "hqlc").c_str(), 1);
  setenv("FOLDER", folder.c_str(), 1);
  FILE* pipe = popen(R"(cd "$FOLDER" && "$HQLC" -S -f examples.hql 2>&1)", "r");
  std::string output;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) output += static_cast<char>(byte);
  const int status = pclose(pipe);
  fs::remove_all(folder);
  CHECK(status == 0);
  return output;
}

}  // namespace

TEST_CASE("every function's example gives its result") {
  std::vector<const FunctionDef*> definitions;
  std::string script = "SET hive.cli.errors.ignore=true;\n";
  for (const FunctionFamily& family : functionFamilies()) {
    for (const FunctionDef& definition : family.functions) {
      definitions.push_back(&definition);
      script.append(isQuery(definition.example) ? "" : "SELECT ").append(definition.example.sql);
      script += ";\nSELECT '@';\n";
    }
  }
  const std::string output = outputOf(script);
  const std::vector<std::string_view> results = split(output, '@');
  REQUIRE(results.size() == definitions.size() + 1);
  for (size_t i = 0; i < definitions.size(); ++i) {
    CAPTURE(definitions[i]->example.sql);
    CHECK(trim(results[i]) == definitions[i]->example.result);
  }
}

TEST_CASE("every name finds one function") {
  const std::vector<std::string> names = functionNames();
  for (size_t i = 0; i < names.size(); ++i) {
    CAPTURE(names[i]);
    CHECK(findFunction(names[i]) != nullptr);
    if (i > 0) CHECK(names[i] != names[i - 1]);
  }
}

}  // namespace hqlc
