#include "analyzer/binder/state.h"

#include <fmt/format.h>

#include "common/strings.h"
#include "frontend/keywords.h"

namespace hqlc::binder {

Diagnostic& Binder::report(Mistake mistake, Span span, fmt::string_view format,
                           fmt::format_args args) {
  return context.diagnostics.emplace_back(Diagnostic{.code = mistake.code,
                                                     .rule = std::string(mistake.rule),
                                                     .span = span,
                                                     .message = fmt::vformat(format, args)});
}

void Binder::report(const Error& thrown, Span span) {
  Diagnostic& error = context.diagnostics.emplace_back(thrown.diagnostic);
  error.span = span;
  if (error.rule.empty()) error.rule = kInvalidQuery.rule;
}

void Binder::requireHive4(Span span, std::string_view feature, Mistake mistake) {
  if (isHive4()) return;
  error(mistake, span, "{} needs Hive 4", feature)
      .withHelp("set 'hive-version: 4' in hqlc.yaml if your cluster runs Hive 4");
}

void Binder::expand(Span span, std::string replacement) {
  if (isExpanding(span)) expansion->edits[span.begin] = {span, std::move(replacement)};
}

void Binder::expandAsPart(Span whole, Span part) {
  if (!isExpanding(part)) return;
  const auto found = expansion->edits.find(part.begin);
  if (found != expansion->edits.end() && found->second.span == part)
    expand(whole, found->second.replacement);
}

void suggestNearest(Diagnostic& error, const ast::Name& name,
                    const std::vector<std::string>& candidates) {
  const std::optional<std::string> nearest = closestMatch(name.lower, candidates);
  if (!nearest) return;
  error.withFix(Safety::Unsafe, fmt::format("did you mean '{}'?", *nearest),
                {{name.span, quoteIfNeeded(*nearest)}});
}

std::string hivePosition(Span span) {
  if (!span) return "Line 0:-1";
  const SourceFile::Position position = span.file->position(span.begin);
  return fmt::format("Line {}:{}", position.line, position.column - 1);
}

BoundQuery toBoundQuery(const Binder& binder, Rows rows, size_t firstRead) {
  BoundQuery bound{.query = {std::move(rows.plan)}, .hasUnknownOutputs = rows.open};
  bound.outputs.reserve(rows.items.size());
  for (Item& item : rows.items) {
    bound.query.outputs.push_back(item.id);
    bound.outputs.push_back(std::move(item.output));
  }
  bound.reads.assign(binder.reads.begin() + static_cast<ptrdiff_t>(firstRead), binder.reads.end());
  return bound;
}

}  // namespace hqlc::binder
