#include "driver/pictures/plan_picture.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace hqlc::pictures {
namespace {

using Json = nlohmann::ordered_json;

std::string withThousands(std::string digits) {
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

const Json& member(const Json& object, const char* name) {
  static const Json kMissing = Json::object();
  return object.contains(name) ? object[name] : kMissing;
}

std::string textOf(const Json& object, const char* name) { return object.value(name, ""); }

Picture::Box boxOf(const Json& node) {
  const Json& profile = member(node, "profile");
  const std::string name = textOf(node, "operator");
  Picture::Box box{{name, textOf(profile, "time")}, node.contains("inputs") ? "operator" : "table"};
  if (node.contains("subject")) {
    box.rows.push_back({textOf(node, "subject")});
    box.details.push_back({name, textOf(node, "subject")});
  }
  for (const auto& [label, text] : member(node, "details").items()) {
    const auto shown = text.get<std::string>();
    if (label != "columns" && label != "from") box.rows.push_back({label + " " + shown});
    box.details.push_back({label, shown});
  }
  Picture::Row counts;
  if (profile.contains("rows")) counts.text = withThousands(textOf(profile, "rows")) + " rows";
  if (node.contains("estimatedRows")) {
    const double rows = node["estimatedRows"].is_number() ? node["estimatedRows"].get<double>() : 0;
    counts.note = fmt::format("estimated {}{}", withThousands(fmt::format("{:.0f}", rows)),
                              counts.text.empty() ? " rows" : "");
  }
  if (!counts.text.empty() || !counts.note.empty()) box.rows.push_back(counts);
  for (const auto& [label, text] : profile.items())
    box.details.push_back({label, text.get<std::string>()});
  return box;
}

class PlanDrawer {
 public:
  explicit PlanDrawer(const Json& root) { add(root); }

  /// The hot path leads from the result to the operator that took longest.
  Picture finish() {
    double total = 0;
    size_t slowest = 0;
    for (size_t i = 0; i < times_.size(); ++i) {
      total += times_[i];
      if (times_[i] > times_[slowest]) slowest = i;
    }
    if (total == 0) return std::move(picture_);
    for (size_t i = 0; i < times_.size(); ++i) picture_.boxes[i].share = times_[i] / total;
    for (size_t i = slowest; !picture_.boxes[i].isHot; i = parents_[i])
      picture_.boxes[i].isHot = true;
    return std::move(picture_);
  }

 private:
  void add(const Json& node, size_t parent = 0) {
    const size_t number = picture_.boxes.size();
    picture_.boxes.push_back(boxOf(node));
    times_.push_back(std::strtod(picture_.boxes.back().heading.note.c_str(), nullptr));
    parents_.push_back(parent);
    if (number != parent) picture_.arrows.push_back({number, parent});
    for (const Json& input : member(node, "inputs")) add(input, number);
  }

  Picture picture_;
  std::vector<double> times_;
  std::vector<size_t> parents_;
};

}  // namespace

std::vector<Picture> planPictures(std::string_view explanation) {
  // SQL may hold bytes that are not UTF-8, which the parser refuses and the printer replaces.
  const std::string quoted = Json(explanation).dump(-1, ' ', false, Json::error_handler_t::replace);
  const Json statement = Json::parse(Json::parse(quoted).get<std::string>());
  std::vector<Picture> pictures;
  for (const Json& step : statement["steps"]) {
    if (!step.contains("plan")) continue;
    Picture& picture = pictures.emplace_back(PlanDrawer(step["plan"]).finish());
    picture.title = fmt::format("{}:{} {}", textOf(statement, "file"), statement["line"].get<int>(),
                                step.value("action", "Query"));
    picture.caption = textOf(statement, "statement");
  }
  return pictures;
}

}  // namespace hqlc::pictures
