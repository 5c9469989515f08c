#pragma once

#include <map>
#include <set>

#include "lint-rules/engine/linter.h"
#include "lint-rules/support/locations.h"

namespace hqlc::lint {

/// The tables, views and functions that a project's files define, whose order is not known.
///
/// A file sees what the others define, never what it creates itself, which takes effect as it is
/// read. ALTERs in other files apply in the order of the files. A table that two files define
/// differently, or whose ALTERs do not fit together, is opaque. Drops count only in their own file.
class ProjectCatalog {
 public:
  ProjectCatalog(const Options& options, const SourceFiles& files, const SourceFiles& schema);
  ~ProjectCatalog();

  /// What the file at that path finds when it starts.
  std::unique_ptr<Catalog> seenFrom(const std::string& path) const;
  const TableLocations& locations() const { return locations_; }

 private:
  /// A database and a name.
  using Key = std::pair<std::string, std::string>;
  struct File;
  class View;
  struct History {
    TablePtr created;
    /// What each file that alters it leaves, by the file's position.
    std::map<size_t, TablePtr> altered;
  };

  void read(File& file) const;
  void replay(File& file) const;
  void merge();
  void mergeTables(const File& file);
  void settle();

  const Options& options_;
  std::vector<File> files_;
  std::map<std::string, size_t, std::less<>> positions_;
  std::map<Key, History> tables_;
  std::map<Key, UserFunction> functions_;
  std::map<std::string, Database, std::less<>> databases_;
  std::set<std::string, std::less<>> completeDatabases_;
  /// The names that some CREATE gives, whether or not it succeeds. "" stands for any name.
  std::set<std::string, std::less<>> createdNames_;
  TableLocations locations_;
};

}  // namespace hqlc::lint
