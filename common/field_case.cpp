#include "common/field_case.h"

#include "common/strings.h"

namespace hqlc {

Type withLowerCaseFields(const Type& type) {
  if (!type.isNested()) return type;
  std::vector<Field> fields;
  std::vector<Type> members;
  for (const Field& field : type.fields()) {
    members.push_back(withLowerCaseFields(field.type));
    fields.push_back({toLower(field.name), members.back()});
  }
  switch (type.kind()) {
    case TypeKind::Array: return Type::array(members[0]);
    case TypeKind::Map: return Type::map(members[0], members[1]);
    case TypeKind::Union: return Type::unionOf(members);
    default: return Type::structOf(std::move(fields));
  }
}

}  // namespace hqlc
