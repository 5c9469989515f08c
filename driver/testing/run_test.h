#pragma once

#include "driver/testing/test_file.h"

namespace hqlc::testing {

/// Runs a test in a new warehouse at `folder`, an absolute path, which it leaves for the caller to
/// remove. Gives what went wrong, as lines of text, or nothing. It changes the working directory,
/// TMPDIR and time zone of the process, so a process runs one test at a time.
std::string runTest(const TestFile& file, const TestCase& test, const std::string& folder);

}  // namespace hqlc::testing
