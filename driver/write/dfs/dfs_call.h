#pragma once

#include "driver/write/warehouse_commands.h"
#include "runtime/warehouse/paths.h"
#include "runtime/warehouse/transaction.h"

// Hadoop's file system shell, on the local folders that URIs map to.
namespace hqlc::dfs {

/// Whether an operand is on the local file system whatever fs.defaultFS says, as for `-put`.
/// A local source is only read.
enum class Side : uint8_t { Default, Local, LocalSource };

struct Item {
  /// As the user would write it.
  std::string shown;
  /// A real path, but for a link at its end.
  std::string path;

  Item child(std::string_view name) const { return {joinPath(shown, name), joinPath(path, name)}; }
};

/// One command with its arguments.
struct Call {
  /// The one path that an operand names, whether or not it exists.
  Item itemOf(const std::string& operand, Side side = Side::Default) const;
  /// What an operand matches as a glob.
  std::vector<Item> find(const std::string& operand, Side side = Side::Default) const;
  /// What the operands match, leaving out the last `skipped`. Each must match something.
  std::vector<Item> requireAll(size_t skipped = 0, Side side = Side::Default) const;
  bool has(std::string_view option) const;
  [[noreturn]] void refuse(std::string_view path, std::string_view problem) const;

  Warehouse& warehouse;
  /// Null for a command that only reads.
  Transaction* transaction = nullptr;
  const PrintText& print;
  /// Without their dashes.
  std::string_view name;
  std::vector<std::string> options;
  std::vector<std::string> operands;
  /// The answer of `-test`.
  bool succeeded = true;
};

void list(Call& call);
void concatenate(Call& call);
void printDecoded(Call& call);
void printEnd(Call& call);
void diskUsage(Call& call);
void count(Call& call);
void test(Call& call);

void makeFolders(Call& call);
void copy(Call& call);
void put(Call& call);
void get(Call& call);
void move(Call& call);
void moveFromLocal(Call& call);
void remove(Call& call);
void removeEmptyFolders(Call& call);
void touch(Call& call);
void getMerged(Call& call);
void appendToFile(Call& call);
void changeMode(Call& call);
void ignore(Call& call);

/// Gives the file's bytes piece by piece.
void streamFile(const std::string& path, const PrintText& consume);

}  // namespace hqlc::dfs
