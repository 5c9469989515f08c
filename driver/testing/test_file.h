#pragma once

#include <map>
#include <memory>
#include <optional>

#include "driver/project_config.h"
#include "driver/script_file.h"
#include "driver/testing/node.h"

// What a YAML file of tests says (docs/testing.md), checked as far as it can be without running.
namespace hqlc::testing {

/// Rows as they were written. Every node lies in the TestFile.
struct WrittenRows {
  Span span;
  /// Empty if the rows have a cell for each column.
  std::vector<const Node*> columns;
  /// A cell that a row leaves out is null here.
  std::vector<std::vector<const Node*>> rows;
  /// Each row's place.
  std::vector<Span> rowSpans;
  /// A map of the columns whose value all the rows share, or null.
  const Node* partition = nullptr;
  bool ordered = false;
};

struct TableRows {
  const Node* name = nullptr;
  WrittenRows rows;
};

struct Step {
  /// A file, or else SQL in the YAML.
  Script file;
  const Node* sql = nullptr;
  /// Set before it runs.
  Properties variables;
};

struct InputFile {
  const Node* location = nullptr;
  /// An absolute path.
  std::string source;
};

struct Assertion {
  const Node* query = nullptr;
  /// Without them, every value of the result must be true.
  std::optional<WrittenRows> rows;
};

struct TestCase {
  std::string name;
  Span span;
  Properties variables;
  Properties settings;
  std::string database = "default";
  std::vector<InputFile> files;
  std::vector<Step> ddl;
  std::vector<TableRows> given;
  std::vector<Step> script;
  const Node* error = nullptr;
  std::optional<WrittenRows> output;
  std::vector<TableRows> expected;
  std::vector<Assertion> assertions;
};

struct TestFile {
  std::string path;
  /// The nearest hqlc.yaml's.
  ProjectConfig project;
  /// Where the scripts run: an absolute path.
  std::string workingFolder;
  std::vector<TestCase> tests;
  /// If set, there are no tests.
  std::optional<Diagnostic> mistake;

  /// What the tests point into.
  std::map<std::string, Script> sources;
  std::vector<std::unique_ptr<const Node>> trees;
};

/// Also reads the scripts and rows that it names. Never throws.
TestFile readTestFile(const std::string& path);

/// The files named, and the `*.test.yaml` and `*.test.yml` below the folders named, in name order.
std::vector<std::string> findTestFiles(const std::vector<std::string>& paths);

}  // namespace hqlc::testing
