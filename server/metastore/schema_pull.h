#pragma once

#include <string>
#include <vector>

namespace hqlc::server {

struct PullSummary {
  size_t tables = 0;
  /// Why each table that was left out was.
  std::vector<std::string> problems;
};

/// Writes FOLDER/DATABASE/tables/NAME.hql and FOLDER/DATABASE/views/NAME.hql from the metastore at
/// `thrift://HOST:PORT`, which it only reads. With no databases named, it takes all.
PullSummary pullSchema(const std::string& uri, std::vector<std::string> databases,
                       const std::string& folder);

}  // namespace hqlc::server
