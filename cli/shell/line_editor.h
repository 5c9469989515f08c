#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

// What the shell asks of libedit. That lives in a module, so that scripts never pay to load it.
namespace hqlc::cli {

/// What the Tab key does.
struct TabAction {
  /// How many characters before the cursor `insert` replaces.
  size_t erase = 0;
  std::string insert;
  /// Whole lines to show below the text.
  std::string choices;
};

struct EditorOptions {
  /// Empty to keep history only in memory.
  std::string historyPath;
  /// Whether Enter should end the text, instead of starting another line.
  std::function<bool(std::string_view text)> isComplete;
  std::function<TabAction(std::string_view text, size_t cursor)> onTab;
};

class LineEditor {
 public:
  virtual ~LineEditor() = default;

  /// Gives UTF-8 of one or more lines, and adds it to the history. It is empty after Ctrl-C, and
  /// nothing at the end of input.
  virtual std::optional<std::string> read(const std::string& prompt) = 0;
};

/// The module's one symbol. The caller owns the editor.
extern "C" [[gnu::visibility("default")]] LineEditor* hqlcMakeLineEditor(
    const EditorOptions& options);

}  // namespace hqlc::cli
