#include "lint-rules/engine/fixes.h"

#include <algorithm>
#include <map>

namespace hqlc::lint {

std::optional<std::string> applyFixes(const SourceFile& file, const Diagnostics& findings,
                                      Safety allowed) {
  std::multimap<uint32_t, const Edit*> chosen;
  const auto isFree = [&](const Edit& edit) {
    const auto after = chosen.upper_bound(edit.span.end);
    return edit.span.file == &file &&
           (after == chosen.begin() || std::prev(after)->second->span.end < edit.span.begin);
  };
  for (const Diagnostic& finding : findings) {
    if (!finding.fix || finding.fix->safety > allowed) continue;
    const std::vector<Edit>& edits = finding.fix->edits;
    if (!std::all_of(edits.begin(), edits.end(), isFree)) continue;
    for (const Edit& edit : edits) chosen.emplace(edit.span.begin, &edit);
  }
  std::string text;
  uint32_t copied = 0;
  for (const auto& [begin, edit] : chosen) {
    if (begin > copied) text += file.text().substr(copied, begin - copied);
    text += edit->replacement;
    copied = std::max(copied, edit->span.end);
  }
  text += file.text().substr(copied);
  return text != file.text() ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace hqlc::lint
