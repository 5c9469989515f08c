#include <histedit.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "cli/shell/line_editor.h"
#include "cli/shell/module/history.h"
#include "common/values/utf8.h"

// The whole statement is one libedit line with line breaks in it, so any part can still be edited,
// and history gives it back whole.
namespace hqlc::cli {
namespace {

// Our commands reach one another and libedit's own by pushing these keys, which no terminal sends.
constexpr const char* kAccept = "\033[901~";
constexpr const char* kOlder = "\033[902~";
constexpr const char* kNewer = "\033[903~";
constexpr const wchar_t* kSearchOn = L"\033[904~";

constexpr std::pair<const char*, const char*> kBuiltInKeys[] = {
    {kAccept, "ed-newline"},
    {kOlder, "ed-prev-history"},
    {kNewer, "ed-next-history"},
    {"^W", "ed-delete-prev-word"},
    {"\033[3~", "ed-delete-next-char"},
    {"\033[1;5C", "em-next-word"},
    {"\033[1;5D", "ed-prev-word"},
};

/// Scripts are UTF-8 whatever the user's locale says, and the rest of hqlc must not see a locale.
class Utf8Scope {
 public:
  Utf8Scope() {
    static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    outer_ = uselocale(kUtf8);
  }
  ~Utf8Scope() { uselocale(outer_); }
  Utf8Scope(const Utf8Scope&) = delete;
  Utf8Scope& operator=(const Utf8Scope&) = delete;

 private:
  locale_t outer_;
};

/// The text being edited, with positions in characters.
struct Buffer {
  explicit Buffer(EditLine* editor) {
    const LineInfoW& line = *el_wline(editor);
    text = {line.buffer, line.lastchar};
    cursor = line.cursor - line.buffer;
  }

  size_t lineStart(size_t at) const { return text.substr(0, at).rfind(L'\n') + 1; }
  size_t lineEnd(size_t at) const { return std::min(text.find(L'\n', at), text.size()); }
  size_t column() const { return cursor - lineStart(cursor); }

  std::wstring_view text;
  size_t cursor = 0;
};

class LibeditEditor : public LineEditor {
 public:
  explicit LibeditEditor(const EditorOptions& options)
      : options_(options),
        screen_(isatty(STDOUT_FILENO) != 0 ? stdout : stderr),
        history_(options.historyPath),
        editor_(el_init("hqlc", stdin, screen_, stderr)) {
    el_set(editor_, EL_CLIENTDATA, this);
    el_set(editor_, EL_PROMPT, +[](EditLine* editor) { return of(editor).prompt().data(); });
    el_set(editor_, EL_EDITOR, "emacs");
    el_set(editor_, EL_SIGNAL, 1);
    el_set(editor_, EL_SAFEREAD, 1);
    el_set(editor_, EL_HIST, history, history_.handle());
    // While editing, Ctrl-C is a key like any other.
    el_set(editor_, EL_SETTY, "-d", "-intr", nullptr);
    el_source(editor_, nullptr);
    bindKeys();
  }
  ~LibeditEditor() override { el_end(editor_); }

  std::optional<std::string> read(const std::string& prompt) override {
    const Utf8Scope utf8;
    prompt_ = prompt;
    int count = 0;
    el_set(editor_, EL_PREP_TERM, 1);  // Otherwise keys that come with the prompt are echoed raw.
    print("\033[?2004h");  // The terminal marks what is pasted, so its tabs do not complete.
    const char* line = el_gets(editor_, &count);
    print("\033[?2004l");
    if (line == nullptr) {
      print("\n");
      return std::nullopt;
    }
    std::string text = std::exchange(isDiscarded_, false) ? "" : line;
    text.resize(text.find_last_not_of(" \t\n") + 1);
    if (!text.empty()) history_.add(text);
    return text;
  }

 private:
  /// One of libedit's CC_ values, which say what to draw again.
  using Outcome = unsigned char;

  static LibeditEditor& of(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return *static_cast<LibeditEditor*>(self);
  }

  std::string& prompt() { return searchPrompt_.empty() ? prompt_ : searchPrompt_; }

  template <Outcome (LibeditEditor::*command)()>
  void define(const wchar_t* name, std::initializer_list<const wchar_t*> keys) {
    el_wset(
        editor_, EL_ADDFN, name, name,
        +[](EditLine* editor, wint_t) { return (of(editor).*command)(); });
    for (const wchar_t* key : keys) el_wset(editor_, EL_BIND, key, name, nullptr);
  }

  void bindKeys() {
    for (const auto& [key, command] : kBuiltInKeys) el_set(editor_, EL_BIND, key, command, nullptr);
    define<&LibeditEditor::enter>(L"hqlc-enter", {L"^M", L"^J"});
    define<&LibeditEditor::breakLine>(L"hqlc-break-line", {L"\033\r", L"\033\n"});
    define<&LibeditEditor::discard>(L"hqlc-discard", {L"^C"});
    define<&LibeditEditor::complete>(L"hqlc-complete", {L"^I"});
    define<&LibeditEditor::startSearch>(L"hqlc-search", {L"^R"});
    define<&LibeditEditor::search>(L"hqlc-search-on", {kSearchOn});
    define<&LibeditEditor::paste>(L"hqlc-paste", {L"\033[200~"});
    define<&LibeditEditor::up>(L"hqlc-up", {L"\033[A", L"\033OA"});
    define<&LibeditEditor::down>(L"hqlc-down", {L"\033[B", L"\033OB"});
    define<&LibeditEditor::home>(L"hqlc-home", {L"^A", L"\033[H", L"\033OH", L"\033[1~"});
    define<&LibeditEditor::end>(L"hqlc-end", {L"^E", L"\033[F", L"\033OF", L"\033[4~"});
  }

  Outcome enter() {
    const LineInfo& line = *el_line(editor_);
    return options_.isComplete({line.buffer, line.lastchar}) ? press(kAccept) : breakLine();
  }

  Outcome breakLine() { return insert(L"\n"); }

  Outcome discard() {
    isDiscarded_ = true;
    moveTo(Buffer(editor_).text.size());
    press(kAccept);
    return insert(L"^C");
  }

  Outcome complete() {
    const LineInfo& line = *el_line(editor_);
    const TabAction action =
        options_.onTab({line.buffer, line.lastchar}, line.cursor - line.buffer);
    if (!action.choices.empty()) {
      print("\n\033[J" + action.choices);
      el_set(editor_, EL_REFRESH);
      return CC_NORM;
    }
    if (action.insert.empty()) return CC_REFRESH_BEEP;
    el_deletestr(editor_, static_cast<int>(action.erase));
    el_insertstr(editor_, action.insert.c_str());
    return CC_REFRESH;
  }

  /// libedit's own search takes a regular expression, and mistakes some Chinese for commands.
  Outcome startSearch() {
    sought_.clear();
    skippedMatches_ = 0;
    return askForSearchKey(true);
  }

  Outcome search() {
    constexpr wchar_t kCtrlR = 0x12;
    wchar_t key = 0;
    if (el_wgetc(editor_, &key) != 1) return CC_EOF;
    skippedMatches_ = key == kCtrlR ? skippedMatches_ + 1 : 0;
    if (key == L'\b' || key == 0x7F) {
      while (!sought_.empty() && !startsCharacter(sought_.back())) sought_.pop_back();
      if (!sought_.empty()) sought_.pop_back();
    } else if (key >= L' ') {
      appendCharacter(sought_, key);
    } else if (key != kCtrlR) {
      searchPrompt_.clear();
      el_wpush(editor_, std::wstring(1, key).c_str());
      return CC_REFRESH;
    }
    const char* match = history_.find(sought_, skippedMatches_);
    if (match != nullptr) {
      const size_t size = Buffer(editor_).text.size();
      moveTo(size);
      el_deletestr(editor_, static_cast<int>(size));
      el_insertstr(editor_, match);
    }
    return askForSearchKey(match != nullptr);
  }

  Outcome askForSearchKey(bool isFound) {
    searchPrompt_ = (isFound ? "search '" : "not found '") + sought_ + "': ";
    el_wpush(editor_, kSearchOn);
    return CC_REFRESH;
  }

  Outcome paste() {
    constexpr std::wstring_view kEnd = L"\033[201~";
    std::wstring text;
    for (wchar_t key = 0; !text.ends_with(kEnd); text += key == L'\r' ? L'\n' : key) {
      if (el_wgetc(editor_, &key) != 1) return CC_EOF;
    }
    text.resize(text.size() - kEnd.size());
    return insert(text.c_str());
  }

  Outcome up() {
    const Buffer buffer(editor_);
    const size_t start = buffer.lineStart(buffer.cursor);
    if (start == 0) return press(kOlder);
    return moveTo(std::min(buffer.lineStart(start - 1) + buffer.column(), start - 1));
  }

  Outcome down() {
    const Buffer buffer(editor_);
    const size_t next = buffer.lineEnd(buffer.cursor) + 1;
    if (next > buffer.text.size()) return press(kNewer);
    return moveTo(std::min(next + buffer.column(), buffer.lineEnd(next)));
  }

  Outcome home() {
    const Buffer buffer(editor_);
    return moveTo(buffer.lineStart(buffer.cursor));
  }

  Outcome end() {
    const Buffer buffer(editor_);
    return moveTo(buffer.lineEnd(buffer.cursor));
  }

  Outcome moveTo(size_t position) {
    el_cursor(editor_, static_cast<int>(position) - static_cast<int>(Buffer(editor_).cursor));
    return CC_CURSOR;
  }

  Outcome insert(const wchar_t* text) {
    el_winsertstr(editor_, text);
    return CC_REFRESH;
  }

  Outcome press(const char* key) {
    el_push(editor_, key);
    return CC_NORM;
  }

  void print(const std::string& text) {
    std::fputs(text.c_str(), screen_);
    std::fflush(screen_);
  }

  const EditorOptions options_;
  std::FILE* const screen_;
  StatementHistory history_;
  EditLine* const editor_;
  std::string prompt_;
  bool isDiscarded_ = false;
  /// Empty unless Ctrl-R is at work.
  std::string searchPrompt_;
  std::string sought_;
  size_t skippedMatches_ = 0;
};

}  // namespace

LineEditor* hqlcMakeLineEditor(const EditorOptions& options) {
  // The ncurses that hqlc ships with looks only in the folder that it was built for.
  setenv("TERMINFO_DIRS", "/etc/terminfo:/lib/terminfo:/usr/share/terminfo", 0);
  const Utf8Scope utf8;
  return new LibeditEditor(options);
}

}  // namespace hqlc::cli
