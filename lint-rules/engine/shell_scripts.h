#pragma once

#include "common/settings.h"
#include "frontend/script.h"

namespace hqlc::lint {

/// One session with Hive: a file of HiveQL, or a call of `hive` or `beeline` in a shell script.
struct HiveCall {
  struct Part {
    Span span;
    ScriptOptions::Quoting quoting = ScriptOptions::Quoting::None;
  };

  std::vector<Part> parts;
  bool isInShell = false;
  /// What its options say, and the shell's variables that have one plain value.
  Properties settings;
  Properties variables;
  std::optional<std::string> database;
  /// It has `-i FILE`.
  bool hasInitFile = false;
};

/// By its extension or first line; or, with neither, because it calls Hive.
bool isShellScript(const SourceFile& file);
/// Finds SQL after `-e`, in here-documents and in `echo ... |`, also by way of variables.
std::vector<HiveCall> findHiveCalls(const SourceFile& file);

}  // namespace hqlc::lint
