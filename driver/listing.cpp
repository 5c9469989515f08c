#include "driver/listing.h"

#include <algorithm>

#include "common/strings.h"

namespace hqlc {

void Listing::addLines(std::string_view text) {
  if (text.empty()) return;
  if (text.ends_with('\n')) text.remove_suffix(1);
  for (std::string_view line : split(text, '\n')) {
    std::vector<std::string>& cells = rows.emplace_back();
    for (size_t tab = line.find('\t');
         tab != std::string_view::npos && cells.size() + 1 < headers.size();
         tab = line.find('\t')) {
      cells.emplace_back(line.substr(0, tab));
      line.remove_prefix(tab + 1);
    }
    cells.emplace_back(line);
  }
}

Listing listingOfText(std::vector<std::string> headers, std::string_view text) {
  Listing listing{std::move(headers)};
  listing.addLines(text);
  return listing;
}

Listing listingOfNames(std::string header, const std::vector<std::string>& names) {
  Listing listing{{std::move(header)}};
  for (const std::string& name : names) listing.rows.push_back({name});
  return listing;
}

void send(const Listing& listing, Client& client) {
  ResultSchema schema{.isListing = true, .hasHeader = listing.hasHeader};
  std::vector<VectorBuffer> buffers;
  Batch batch;
  for (const std::string& header : listing.headers) {
    schema.columns.push_back({header, TypeKind::String});
    batch.columns.push_back(buffers.emplace_back(sizeof(StringRef)).vector());
  }
  BatchSink& sink = client.openResult(schema);
  sink.begin(1, true);
  for (size_t first = 0; first < listing.rows.size(); first += kBatchRows) {
    batch.rows = static_cast<uint32_t>(std::min<size_t>(kBatchRows, listing.rows.size() - first));
    for (uint32_t row = 0; row < batch.rows; ++row) {
      const std::vector<std::string>& cells = listing.rows[first + row];
      for (size_t i = 0; i < buffers.size(); ++i) {
        buffers[i].set(row, i < cells.size() ? Datum::ofBytes(cells[i]) : Datum());
      }
    }
    sink.consume(0, 0, batch);
  }
  sink.endMorsel(0, 0);
  sink.finish();
}

}  // namespace hqlc
