#pragma once

#include <histedit.h>

#include <memory>
#include <string>

namespace hqlc::cli {

/// What was typed, in memory and in a file that only its owner can read.
class StatementHistory {
 public:
  /// With an empty path, or one that cannot be written, it lasts only as long as this object.
  explicit StatementHistory(std::string path);

  void add(const std::string& text);
  /// The newest entry that contains `part` in any case, after `skip` others that do; or null.
  const char* find(const std::string& part, size_t skip) const;
  History* handle() const { return entries_.get(); }

 private:
  using Entries = std::unique_ptr<History, void (*)(History*)>;

  Entries load() const;

  std::string path_;
  Entries entries_;
};

}  // namespace hqlc::cli
