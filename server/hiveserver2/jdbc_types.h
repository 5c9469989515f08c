#pragma once

#include <optional>
#include <span>

#include "common/type.h"

namespace hqlc::server {

/// What the protocol and java.sql.Types call a kind of type.
struct JdbcType {
  TypeKind kind;
  std::string_view name;
  int protocolId;
  int sqlType;
  /// The most digits or characters, where the kind decides it.
  std::optional<int> size;
};

std::span<const JdbcType> jdbcTypes();
const JdbcType& jdbcTypeOf(const Type& type);

}  // namespace hqlc::server
