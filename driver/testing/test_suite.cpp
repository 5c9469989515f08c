#include "driver/testing/test_suite.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/memory.h"
#include "common/render_diagnostic.h"
#include "driver/testing/run_test.h"
#include "runtime/scheduler.h"
#include "runtime/warehouse/file_system.h"
#include "runtime/warehouse/scratch.h"

namespace hqlc::testing {
namespace {

struct Job {
  const TestFile* file = nullptr;
  /// Null for a file with a mistake.
  const TestCase* test = nullptr;
};

std::vector<Job> jobsOf(const std::vector<TestFile>& files, const std::string& filter) {
  std::vector<Job> jobs;
  for (const TestFile& file : files) {
    if (file.mistake) jobs.push_back({&file});
    for (const TestCase& test : file.tests) {
      if (test.name.find(filter) != std::string::npos) jobs.push_back({&file, &test});
    }
  }
  if (jobs.empty()) fail("no test's name contains '{}'", filter);
  return jobs;
}

TestResult resultOf(const Job& job, TaskOutcome outcome) {
  const Span span = job.test != nullptr ? job.test->span : job.file->mistake->span;
  const bool isInFile = span && span.file->path() == job.file->path;
  return {.file = job.file->path,
          .line = isInFile ? span.file->position(span.begin).line : 1,
          .name = job.test != nullptr ? job.test->name : "reading the file",
          .failure = std::move(outcome.text),
          .seconds = outcome.seconds};
}

std::string makeNewFolder(const std::string& written) {
  const std::string folder = realPath(normalPath(written));
  if (!namesIn(folder).empty())
    fail("{} is not empty; name a new folder for the warehouses", written);
  FileSystem::local().makeFolders(folder);
  return folder;
}

}  // namespace

void runSuite(const SuiteOptions& options, const std::function<void(TestResult)>& report) {
  std::vector<TestFile> files;
  for (const std::string& path : findTestFiles(options.paths)) files.push_back(readTestFile(path));
  const std::vector<Job> jobs = jobsOf(files, options.filter);

  ScratchFolder scratch;
  const bool keeps = !options.keepIn.empty();
  const std::string parent = keeps ? makeNewFolder(options.keepIn) : scratch.path();
  // One thread for each test makes its files, and so the order of its rows, the same in every run.
  setWorkerCount(1);
  memory::setLimit(memory::limit() / std::min(options.workers.processes, jobs.size()));

  const auto runJob = [&](size_t index) {
    const Job& job = jobs[index];
    if (job.test == nullptr) return renderDiagnostic(*job.file->mistake, false);
    const std::string folder = joinPath(parent, fmt::format("test-{}", index + 1));
    const std::string failure = runTest(*job.file, *job.test, folder);
    if (keeps && !failure.empty())
      return fmt::format("{}its warehouse is {}\n", failure, printable(folder));
    FileSystem::local().removeTree(folder);
    return failure;
  };
  runInProcesses(jobs.size(), options.workers, runJob, [&](size_t index, TaskOutcome outcome) {
    report(resultOf(jobs[index], std::move(outcome)));
  });
}

}  // namespace hqlc::testing
