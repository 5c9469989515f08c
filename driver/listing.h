#pragma once

#include "driver/client.h"

namespace hqlc {

/// A small result of text, as SHOW, DESCRIBE, EXPLAIN and SET give.
struct Listing {
  std::vector<std::string> headers;
  /// A row with fewer cells than there are headers ends in NULLs.
  std::vector<std::vector<std::string>> rows;
  bool hasHeader = true;

  /// Adds a row for each line of the text. Tabs part its cells, of which the last takes the rest.
  void addLines(std::string_view text);
};

/// A listing with a row for each line.
Listing listingOfText(std::vector<std::string> headers, std::string_view text);
/// A listing of one column.
Listing listingOfNames(std::string header, const std::vector<std::string>& names);
void send(const Listing& listing, Client& client);

}  // namespace hqlc
