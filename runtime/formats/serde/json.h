#pragma once

#include "runtime/formats/serde/serde.h"

// One JSON object to a record: Hive's and HCatalog's JsonSerDe, and OpenX's, which forgives more.
// Keys match columns and struct fields in any case, and other keys are ignored.
namespace hqlc {

std::unique_ptr<RowDecoder> makeJsonDecoder(const FileLayout& layout,
                                            const std::vector<Column>& columns,
                                            const std::vector<uint32_t>& wanted);
std::unique_ptr<RowEncoder> makeJsonEncoder(const FileLayout& layout);

bool isOpenX(const FileLayout& layout);
/// The key that stands for a column: its name, or what OpenX's `mapping.NAME` says.
std::string jsonKeyOf(const FileLayout& layout, const std::string& name);

}  // namespace hqlc
