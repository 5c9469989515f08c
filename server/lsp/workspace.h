#pragma once

#include <map>
#include <set>

#include "driver/completion.h"
#include "driver/script_file.h"
#include "lint-rules/engine/linter.h"
#include "server/lsp/symbols.h"

namespace hqlc::lsp {

/// The editor's open documents over the files of its folders. Spans in what it gives last until
/// the next call.
///
/// An edit relints only its own document. The catalog is built anew when another document needs
/// that edit, and after `forgetFiles`.
class Workspace {
 public:
  /// Hears why hqlc.yaml or a folder cannot be read. The open documents are analysed all the same.
  explicit Workspace(std::function<void(const std::string&)> warn) : warn_(std::move(warn)) {}

  /// The first folder becomes the working directory, from which hqlc.yaml is found.
  void addFolder(const std::string& uri);
  void forgetFiles() { linter_.reset(); }

  void put(const std::string& uri, std::string text);
  void close(const std::string& uri);
  /// Throws Error if it is not open.
  const SourceFile& document(const std::string& uri) const;
  std::vector<std::string> openUris() const;
  std::string uriOf(const SourceFile& file) const;

  Diagnostics findingsIn(const SourceFile& document);
  std::optional<Symbol> symbolAt(const SourceFile& document, uint32_t offset);
  Completions completionsAt(const SourceFile& document, uint32_t offset);

 private:
  const lint::Linter& linterFor(const SourceFile& document);
  void load();

  std::function<void(const std::string&)> warn_;
  std::string lastWarning_;
  std::vector<std::string> folders_;
  std::map<std::string, Script> documents_;
  /// What the linter was built from, by path, and the paths whose text has changed since.
  std::map<std::string, Script> loaded_;
  std::set<std::string> edited_;
  std::unique_ptr<lint::Linter> linter_;
};

}  // namespace hqlc::lsp
