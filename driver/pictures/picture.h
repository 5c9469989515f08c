#pragma once

#include <optional>
#include <string>
#include <vector>

namespace hqlc::pictures {

/// Boxes and arrows, with nothing said of where they go.
struct Picture {
  struct Row {
    std::string text;
    /// Shown faintly, at the right.
    std::string note;
  };
  struct Box {
    Row heading;
    /// A class of page.css.
    std::string style;
    std::vector<Row> rows;
    /// Labels and their text, shown when the box is chosen.
    std::vector<Row> details;
    /// Its part of the running time, from 0 to 1.
    double share = 0;
    bool isHot = false;
  };
  struct Arrow {
    size_t from = 0;
    size_t to = 0;
  };
  /// An arrow between rows, drawn only when it is on the chosen row's path.
  struct Link {
    Arrow boxes;
    size_t fromRow = 0;
    /// Nothing for the box as a whole.
    std::optional<size_t> toRow;
    std::string kind;
    std::string sql;
    std::string place;
  };
  /// A plan's arrows point up, and lineage's to the right.
  enum class Kind : uint8_t { Plan, Lineage };

  Kind kind = Kind::Plan;
  std::string title;
  /// Shown while nothing is chosen.
  std::string caption;
  /// Too large to show every row: they appear when their box or path is chosen.
  bool isFolded = false;
  std::vector<Box> boxes;
  std::vector<Arrow> arrows;
  std::vector<Link> links;
};

/// One HTML file that needs no network. Throws Error if Graphviz cannot lay the pictures out.
std::string renderPage(const std::vector<Picture>& pictures);

}  // namespace hqlc::pictures
