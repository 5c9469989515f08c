#include "frontend/grammar/parser_base.h"

namespace hqlc::syntax {

void ParserBase::stop(size_t tokenIndex) {
  UnexpectedToken error{.index = tokenIndex};
  if (tokenIndex == _input->index()) {
    bailOut_.sync(this);
    for (const ssize_t type :
         getATN().getExpectedTokens(bailOut_.state, bailOut_.context).toList()) {
      error.expected.push_back(type < 0 ? tok::END_OF_TEXT : static_cast<tok::Kind>(type));
    }
  }
  throw error;
}

}  // namespace hqlc::syntax
