#pragma once

#include <functional>

#include "runtime/warehouse/file_changes.h"
#include "runtime/warehouse/transaction.h"

namespace hqlc::test {

/// A folder that holds all that a test touches. While it lives, HOME, TMPDIR and the working
/// directory are `home`, `tmp` and `work` inside it.
class Sandbox {
 public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;

  std::string operator/(std::string_view name) const { return joinPath(root_, name); }
  void write(std::string_view name, std::string_view bytes) const;
  bool has(std::string_view name) const { return statusOf(*this / name, Links::Keep).exists(); }
  void copy(const std::string& from, std::string_view to) const;

 private:
  std::string root_;
  std::string outerDirectory_;
  std::map<std::string, std::optional<std::string>> outerEnvironment_;
};

/// A connection to the folder `warehouse` of a sandbox.
struct Client {
  explicit Client(const Sandbox& box, FileSystem* fileSystem = nullptr,
                  std::string_view folder = "warehouse");

  void commit(const std::function<void(Transaction&)>& change);
  void apply(const CatalogChange& change);
  TablePtr table(std::string_view name, std::string_view database = "default") const;
  /// The bytes of all the table's data files; for each partition, after its name.
  std::string contents(std::string_view name, std::string_view database = "default") const;
  size_t trashSize() const;

  Session session{.user = "tester"};
  std::vector<std::string> warnings;
  Warehouse warehouse;
};

/// A text table with the one column `line`.
Table textTable(std::string name, std::string location = "",
                const std::vector<std::string>& keys = {});

/// Adds a file to a table, or to a partition that is made if need be.
void addFile(Transaction& transaction, std::string_view table,
             const std::vector<std::string>& values, std::string_view name, std::string_view bytes);

}  // namespace hqlc::test
