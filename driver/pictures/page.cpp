#include <fmt/format.h>

#include "common/strings.h"
#include "common/values/text.h"
#include "driver/pictures/layout.h"
#include "page_files.h"

namespace hqlc::pictures {
namespace {

/// A JSON string that cannot end the script element that holds it.
std::string json(std::string_view text) {
  std::string quoted;
  appendJsonString(quoted, text);
  std::string out;
  for (const char c : quoted) out += c == '<' ? "\\u003c" : std::string(1, c);
  return out;
}

std::string json(const Picture::Row& row) {
  return fmt::format(R"({{"text":{},"note":{}}})", json(row.text), json(row.note));
}

std::string json(const Layout::Point& point) {
  return fmt::format("[{:.0f},{:.0f}]", point.x, point.y);
}

std::string json(const Picture::Link& link) {
  return fmt::format(R"({{"from":[{},{}],"to":[{},{}],"kind":{},"sql":{},"place":{}}})",
                     link.boxes.from, link.fromRow, link.boxes.to,
                     link.toRow ? std::to_string(*link.toRow) : "-1", json(link.kind),
                     json(link.sql), json(link.place));
}

std::string json(const Layout::Curve& curve);

template <typename Item>
std::string jsonList(const std::vector<Item>& items) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const Item& item : items) texts.push_back(json(item));
  return "[" + join(texts, ",") + "]";
}

std::string json(const Layout::Curve& curve) {
  return fmt::format(R"({{"from":{},"to":{},"points":{}}})", curve.boxes.from, curve.boxes.to,
                     jsonList(curve.points));
}

std::string json(const Picture::Box& box, const Layout::Box& place) {
  return fmt::format(R"({{"heading":{},"style":{},"rows":{},"details":{},"share":{:.3f},)"
                     R"("hot":{},"x":{:.0f},"y":{:.0f},"width":{:.0f}}})",
                     json(box.heading), json(box.style), jsonList(box.rows), jsonList(box.details),
                     box.share, box.isHot, place.corner.x, place.corner.y, place.width);
}

std::string json(const Picture& picture, const Layout& layout) {
  std::vector<std::string> boxes;
  for (size_t i = 0; i < picture.boxes.size(); ++i)
    boxes.push_back(json(picture.boxes[i], layout.boxes.at(i)));
  return fmt::format(R"({{"isPlan":{},"title":{},"caption":{},"folded":{},"boxes":[{}],)"
                     R"("arrows":{},"links":{}}})",
                     picture.kind == Picture::Kind::Plan, json(picture.title),
                     json(picture.caption), picture.isFolded, join(boxes, ",\n"),
                     jsonList(layout.curves), jsonList(picture.links));
}

}  // namespace

std::string renderPage(const std::vector<Picture>& pictures) {
  const std::vector<Layout> layouts = layOut(pictures);
  std::vector<std::string> data;
  for (size_t i = 0; i < pictures.size(); ++i) data.push_back(json(pictures[i], layouts.at(i)));
  return fmt::format(fmt::runtime(kPageHtml), fmt::arg("style", kPageCss),
                     fmt::arg("pictures", join(data, ",\n")), fmt::arg("script", kPageJs));
}

}  // namespace hqlc::pictures
