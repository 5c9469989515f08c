#pragma once

#include "driver/pictures/picture.h"

namespace hqlc::pictures {

/// In pixels, as in page.css.
constexpr size_t kRowHeight = 20;

/// Pixels from the top left, which is where arrows come from in lineage and go to in a plan.
struct Layout {
  struct Point {
    double x = 0;
    double y = 0;
  };
  struct Box {
    Point corner;
    double width = 0;
  };
  struct Curve {
    Picture::Arrow boxes;
    /// A start, then three for each cubic Bézier segment.
    std::vector<Point> points;
  };

  std::vector<Box> boxes;
  std::vector<Curve> curves;
};

/// Runs Graphviz's `dot` once. It is given only numbers, never a name. Throws Error if it is
/// missing or fails, or if a picture is too large.
std::vector<Layout> layOut(const std::vector<Picture>& pictures);

}  // namespace hqlc::pictures
