#include "server/lsp/workspace.h"

#include <filesystem>
#include <utility>

#include "driver/lint/find_scripts.h"
#include "driver/lint/lint_project.h"
#include "server/lsp/positions.h"

namespace hqlc::lsp {
namespace {

namespace fs = std::filesystem;

/// A file that went by two paths would seem to define each of its tables twice.
std::string realPathOf(const std::string& uri) {
  const fs::path path = pathOf(uri);
  std::error_code error;
  const fs::path real = path.is_absolute() ? fs::weakly_canonical(path, error) : path;
  return error ? path : real;
}

}  // namespace

void Workspace::addFolder(const std::string& uri) {
  const std::string path = realPathOf(uri);
  std::error_code error;
  if (!fs::is_directory(path, error)) return;
  if (folders_.empty()) fs::current_path(path, error);
  folders_.push_back(path);
  forgetFiles();
}

void Workspace::put(const std::string& uri, std::string text) {
  Script& document = documents_[uri];
  document = makeScript(document ? document->path() : realPathOf(uri), std::move(text));
  const auto loaded = loaded_.find(document->path());
  if (loaded == loaded_.end() || loaded->second->text() != document->text())
    edited_.insert(document->path());
}

void Workspace::close(const std::string& uri) {
  documents_.erase(uri);
  forgetFiles();
}

const SourceFile& Workspace::document(const std::string& uri) const {
  const auto found = documents_.find(uri);
  if (found == documents_.end()) fail("{} is not open", uri);
  return *found->second;
}

std::vector<std::string> Workspace::openUris() const {
  std::vector<std::string> uris;
  uris.reserve(documents_.size());
  for (const auto& [uri, document] : documents_) uris.push_back(uri);
  return uris;
}

std::string Workspace::uriOf(const SourceFile& file) const {
  for (const auto& [uri, document] : documents_) {
    if (document->path() == file.path()) return uri;
  }
  return lsp::uriOf(fs::absolute(file.path()).string());
}

void Workspace::load() {
  linter_.reset();
  loaded_.clear();
  edited_.clear();
  lint::Options options = lintOptionsOf({});
  std::vector<Script> schema;
  try {
    const ProjectConfig project = findProjectConfig();
    options = lintOptionsOf(project);
    const std::vector<Script> files =
        findScripts(project.lint.paths.empty() ? folders_ : project.lint.paths, project);
    for (const Script& file : files) loaded_[file->path()] = file;
    schema = findSchemaScripts(project, files);
    lastWarning_.clear();
  } catch (const std::exception& error) {
    if (std::exchange(lastWarning_, error.what()) != error.what()) warn_(lastWarning_);
  }
  for (const auto& [uri, document] : documents_) loaded_[document->path()] = document;
  for (Script& file : schema) file = loaded_.try_emplace(file->path(), file).first->second;
  lint::SourceFiles files;
  for (const auto& [path, file] : loaded_) files.push_back(file.get());
  linter_ = std::make_unique<lint::Linter>(std::move(options), files, filesOf(schema));
}

const lint::Linter& Workspace::linterFor(const SourceFile& document) {
  const bool othersChanged = edited_.size() > edited_.count(document.path());
  if (!linter_ || othersChanged) load();
  return *linter_;
}

Diagnostics Workspace::findingsIn(const SourceFile& document) {
  return linterFor(document).lint(document);
}

std::optional<Symbol> Workspace::symbolAt(const SourceFile& document, uint32_t offset) {
  std::optional<Symbol> symbol;
  linterFor(document).lint(
      document, [&](const SourceFile&, const BoundStatement& statement, const ScriptState& state) {
        if (statement.syntax->span.contains({&document, offset, offset}))
          symbol = lsp::symbolAt(offset, statement, state);
      });
  return symbol;
}

Completions Workspace::completionsAt(const SourceFile& document, uint32_t offset) {
  // With a letter at the cursor, there is a statement even where nothing has been typed yet.
  const SourceFile probe(document.path(), std::string(document.text()).insert(offset, "x"));
  Completions completions{offset};
  linterFor(document).lint(
      probe, [&](const SourceFile&, const BoundStatement& statement, const ScriptState& state) {
        const Span span = statement.syntax->span;
        if (!span.contains({&probe, offset, offset + 1})) return;
        completions = complete(document.text().substr(span.begin, span.end - span.begin - 1),
                               offset - span.begin, state.catalog, state.session.database);
        completions.begin += span.begin;
      });
  return completions;
}

}  // namespace hqlc::lsp
