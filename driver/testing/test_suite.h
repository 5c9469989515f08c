#pragma once

#include <vector>

#include "driver/testing/worker_processes.h"

namespace hqlc::testing {

struct TestResult {
  std::string file;
  uint32_t line = 1;
  std::string name;
  /// Lines of text; empty if it passed.
  std::string failure;
  double seconds = 0;
};

struct SuiteOptions {
  /// Files and folders.
  std::vector<std::string> paths;
  /// Only the tests whose names contain this.
  std::string filter;
  WorkerOptions workers;
  /// If not empty, a new folder in which the warehouses of failed tests are left.
  std::string keepIn;
};

/// Runs the tests and reports each, in the order of the files. A file that cannot be read counts as
/// one failed test. Throws Error if there is no test to run.
void runSuite(const SuiteOptions& options, const std::function<void(TestResult)>& report);

/// As CI servers read it: one suite for each file.
std::string junitReport(const std::vector<TestResult>& results);

}  // namespace hqlc::testing
