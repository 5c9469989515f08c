#pragma once

#include <antlr4-runtime.h>

#include <memory_resource>
#include <vector>

#include "frontend/lexer/token.h"

// What the generated parser stands on. ANTLR's own stream, error strategy and rule bookkeeping
// serve parse trees, listeners and error recovery, none of which we use.
namespace hqlc::syntax {

class ParserToken final : public antlr4::Token {
 public:
  ParserToken(const syntax::Token& token, size_t index)
      : token(token), index_(static_cast<uint32_t>(index)) {}

  size_t getType() const override {
    return token.kind == tok::END_OF_TEXT ? EOF : size_t{token.kind};
  }
  size_t getTokenIndex() const override { return index_; }
  size_t getStartIndex() const override { return token.begin; }
  size_t getStopIndex() const override { return token.end - 1; }
  size_t getChannel() const override { return DEFAULT_CHANNEL; }
  size_t getLine() const override { return 0; }
  size_t getCharPositionInLine() const override { return 0; }
  std::string getText() const override { return {}; }
  std::string toString() const override { return {}; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }

  syntax::Token token;

 private:
  uint32_t index_;
};

inline const Token& tokenOf(const antlr4::Token* token) {
  return static_cast<const ParserToken*>(token)->token;
}

class TokenBuffer final : public antlr4::TokenStream {
 public:
  /// The last token must be END_OF_TEXT.
  explicit TokenBuffer(const std::vector<Token>& tokens) {
    tokens_.reserve(tokens.size());
    for (const Token& token : tokens) tokens_.emplace_back(token, tokens_.size());
  }

  ParserToken* LT(ssize_t k) override {
    if (k == 1) return &tokens_[index_];
    const ssize_t at = static_cast<ssize_t>(index_) + (k > 0 ? k - 1 : k);
    return at < 0 ? nullptr : &tokens_[std::min<size_t>(at, tokens_.size() - 1)];
  }
  size_t LA(ssize_t k) override {
    const ParserToken* token = LT(k);
    return token ? token->getType() : antlr4::Token::INVALID_TYPE;
  }
  void consume() override { index_ += index_ + 1 < tokens_.size(); }
  size_t index() override { return index_; }
  void seek(size_t index) override { index_ = index; }
  size_t size() override { return tokens_.size(); }
  antlr4::Token* get(size_t index) const override {
    return const_cast<ParserToken*>(&tokens_[index]);
  }

  ssize_t mark() override { return 0; }
  void release(ssize_t) override {}
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval&) override { return {}; }
  std::string getText(antlr4::RuleContext*) override { return {}; }
  std::string getText(antlr4::Token*, antlr4::Token*) override { return {}; }

 private:
  std::vector<ParserToken> tokens_;
  size_t index_ = 0;
};

/// Holds the rule contexts of one parse on this thread. It must outlive the parser.
class RuleArena {
 public:
  RuleArena() { current_ = &memory_; }
  static void* allocate(size_t size) { return current_->allocate(size, alignof(void*)); }

 private:
  static inline thread_local std::pmr::monotonic_buffer_resource* current_ = nullptr;

  alignas(void*) std::byte firstBlock_[64 * 1024];
  std::pmr::monotonic_buffer_resource memory_{firstBlock_, sizeof firstBlock_};
};

class RuleBase : public antlr4::ParserRuleContext {
 public:
  using ParserRuleContext::ParserRuleContext;

  static void* operator new(size_t size) { return RuleArena::allocate(size); }
  static void operator delete(void*) {}
};

/// Thrown at the first token that the grammar cannot take.
struct UnexpectedToken {
  size_t index = 0;
  /// Empty if the parser was looking ahead.
  std::vector<tok::Kind> expected;
};

/// The generated rules call these members by name, so they get these inline ones, not ANTLR's.
class ParserBase : public antlr4::Parser {
 public:
  /// `input` must be a TokenBuffer.
  explicit ParserBase(antlr4::TokenStream* input)
      : Parser(input), _input(static_cast<TokenBuffer*>(input)) {}

  antlr4::Token* match(size_t type) final {
    if (_input->LA(1) != type) stop(_input->index());
    return consume();
  }
  antlr4::Token* matchWildcard() final {
    if (_input->LA(1) == EOF) stop(_input->index());
    return consume();
  }
  antlr4::Token* consume() final {
    antlr4::Token* token = _input->LT(1);
    _input->consume();
    return token;
  }
  void enterRule(antlr4::ParserRuleContext* context, size_t state, size_t) final {
    setState(state);
    _ctx = context;
    context->start = _input->LT(1);
  }
  void enterOuterAlt(antlr4::ParserRuleContext* context, size_t) final { _ctx = context; }
  void exitRule() {
    _ctx->stop = _input->LT(-1);
    setState(_ctx->invokingState);
    _ctx = static_cast<antlr4::ParserRuleContext*>(_ctx->parent);
  }

 protected:
  /// Stands in for ANTLR's error strategy: the first error ends the parse.
  struct BailOut {
    /// Called before each decision. The first one made at a token knows all that could stand there.
    void sync(ParserBase* parser) {
      if (parser->_input->index() == tokenIndex) return;
      tokenIndex = parser->_input->index();
      state = parser->getState();
      context = parser->_ctx;
    }
    void reportMatch(ParserBase*) {}
    void recover(ParserBase*, const std::exception_ptr&) {}
    antlr4::Token* recoverInline(ParserBase* parser) { parser->stop(parser->_input->index()); }
    void reportError(ParserBase* parser, const antlr4::RecognitionException& error) {
      parser->stop(error.getOffendingToken()->getTokenIndex());
    }

    size_t tokenIndex = SIZE_MAX;
    size_t state = 0;
    antlr4::ParserRuleContext* context = nullptr;
  };

  TokenBuffer* _input;
  BailOut* _errHandler = &bailOut_;

 private:
  [[noreturn]] void stop(size_t tokenIndex);

  BailOut bailOut_;
};

}  // namespace hqlc::syntax
