// Statements that read or write rows, and those that ask about the catalog.
#include "common/strings.h"
#include "frontend/builder/builder.h"
#include "frontend/syntax_errors.h"

namespace hqlc::syntax {
namespace {

using Node = ast::Statement::Node;

ast::Show::Kind showKind(const P::ShowStatementContext* ctx) {
  using enum ast::Show::Kind;
  switch (kindOf(ctx->kind)) {
    case tok::DATABASES:
    case tok::SCHEMAS: return Databases;
    case tok::TABLES: return Tables;
    case tok::VIEWS: return Views;
    case tok::MATERIALIZED: return MaterializedViews;
    case tok::COLUMNS: return Columns;
    case tok::FUNCTIONS: return Functions;
    case tok::PARTITIONS: return Partitions;
    case tok::CREATE: return ctx->table ? CreateTable : CreateDatabase;
    case tok::TABLE: return TableExtended;
    case tok::TBLPROPERTIES: return Properties;
    case tok::CONF: return Conf;
    case tok::LOCKS: return Locks;
    case tok::COMPACTIONS: return Compactions;
    default: return Transactions;
  }
}

/// Tells the kind from the first two tokens.
ast::Administration::Kind administrationKind(const Token& first, const Token& second) {
  using enum ast::Administration::Kind;
  using namespace tok;
  if (first.is(LOCK, UNLOCK)) return Lock;
  if (first.is(REPL)) return Replication;
  if (first.is(ABORT)) return AbortTransactions;
  if (first.is(RELOAD)) return Reload;
  if (first.is(GRANT, REVOKE) || second.is(ROLE, ROLES, GRANT, CURRENT, PRINCIPALS))
    return Authorization;
  return second.is(INDEX, INDEXES, FORMATTED) ? Index : Workload;
}

ast::Transaction transaction(tok::Kind keyword) {
  using enum ast::Transaction::Kind;
  switch (keyword) {
    case tok::START: return {Start};
    case tok::COMMIT: return {Commit};
    case tok::ROLLBACK: return {Rollback};
    case tok::TRUE: return {AutocommitOn};
    default: return {AutocommitOff};
  }
}

bool isFromFirstInsert(const P::QueryBodyContext* body) {
  const auto& branches = body->terms[0]->branches;
  return body->terms.size() == 1 && !branches.empty() &&
         (branches.size() > 1 || branches[0]->target);
}

}  // namespace

ast::StatementPtr Builder::wholeStatement(P::WholeStatementContext* ctx) {
  auto result = std::make_unique<ast::Statement>(span(ctx->body), statement(ctx->body));
  if (ctx->explain) {
    ast::Explain explain{.statement = std::move(result)};
    for (size_t i = ctx->explain->getTokenIndex() + 1; i < ctx->body->start->getTokenIndex(); ++i) {
      explain.options.push_back(toLower(source_.textOf(source_.tokens[i])));
    }
    result =
        std::make_unique<ast::Statement>(span(ctx->explain, ctx->body->stop), std::move(explain));
  }
  result->newlyReservedNames = std::move(newlyReserved_);
  return result;
}

Node Builder::statement(P::StatementContext* ctx) {
  if (auto* s = taken<P::QueryOrInsertContext>(ctx)) return queryOrInsert(s);
  if (auto* s = taken<P::SchemaChangeContext>(ctx); s && !s->other)
    return s->create ? create(s->create) : s->drop ? drop(s->drop) : alter(s->alter);
  if (auto* s = taken<P::UpdateContext>(ctx))
    return ast::Update{qualified(s->table), assignments(s->assignments), condition(s->where)};
  if (auto* s = taken<P::DeleteRowsContext>(ctx))
    return ast::Delete{qualified(s->table), condition(s->where)};
  if (auto* s = taken<P::MergeContext>(ctx)) return merge(s);
  if (auto* s = taken<P::LoadContext>(ctx)) {
    return ast::Load{s->local != nullptr, text(s->path),           s->overwrite != nullptr,
                     qualified(s->table), partition(s->partition), text(s->format),
                     text(s->serde)};
  }
  if (auto* s = taken<P::ExportTableContext>(ctx)) {
    const P::ReplicationClauseContext* replication = s->replication;
    return ast::Export{qualified(s->table), partition(s->partition), text(s->path),
                       text(replication ? replication->id : nullptr),
                       replication && replication->metadata};
  }
  if (auto* s = taken<P::ImportTableContext>(ctx)) {
    return ast::Import{s->external != nullptr, qualified(s->table), partition(s->partition),
                       text(s->path), text(s->location)};
  }
  if (auto* s = taken<P::ShowContext>(ctx); s && s->body) return show(s->body);
  if (auto* s = taken<P::DescribeContext>(ctx)) return describe(s->body);
  if (auto* s = taken<P::UseContext>(ctx)) return ast::Use{name(s->database)};
  if (auto* s = taken<P::TruncateContext>(ctx))
    return ast::Truncate{qualified(s->table), partition(s->partition), names(s->columns)};
  if (auto* s = taken<P::AnalyzeContext>(ctx)) {
    return ast::Analyze{qualified(s->table),      partition(s->partition), s->noScan != nullptr,
                        s->forColumns != nullptr, s->cache != nullptr,     names(s->columns)};
  }
  if (auto* s = taken<P::MsckContext>(ctx)) return msck(s);
  if (taken<P::TransactionContext>(ctx)) return transaction(kindOf(ctx->start));
  if (auto* s = taken<P::SetStateContext>(ctx); s && s->value) return transaction(kindOf(s->value));
  return administration(ctx);
}

Node Builder::queryOrInsert(P::QueryOrInsertContext* ctx) {
  ast::Clause<ast::Cte> with = ctes(ctx->ctes);
  if (ctx->query && !isFromFirstInsert(ctx->query))
    return ast::QueryStatement{withCtes(std::move(with), queryBody(ctx->query))};
  ast::Insert insert;
  if (ctx->query) {
    insert = fromFirstInsert(ctx->query->terms[0]);
  } else {
    if (ctx->input && ctx->input->ctes)
      throw Error(
          cteAfterInsertTarget(span(ctx->target), span(ctx->input->ctes), ctx->ctes != nullptr));
    if (ctx->input && kindOf(ctx->input->start) == tok::FROM)
      refuse(span(ctx->input->start), "expected SELECT or VALUES",
             "a leading FROM goes before INSERT");
    insert.branches.push_back({span(ctx->target->start, ctx->stop), destination(ctx->target),
                               ctx->rows ? values(ctx->rows) : query(ctx->input)});
  }
  insert.with = std::move(with);
  return insert;
}

ast::Insert Builder::fromFirstInsert(P::QueryTermContext* ctx) {
  ast::Insert insert{.from = from(ctx->from)};
  for (P::FromFirstBranchContext* branch : ctx->branches) {
    ast::SourcePtr own = ctx->branches.size() == 1 ? std::exchange(insert.from, nullptr) : nullptr;
    insert.branches.push_back(
        {span(branch), destination(branch->target), fromFirstBranch(branch, std::move(own))});
  }
  return insert;
}

ast::Destination Builder::destination(P::DestinationContext* ctx) {
  using enum ast::Destination::Kind;
  if (!ctx) return {.kind = Result};
  return {.span = span(ctx),
          .kind = ctx->table ? Table : Directory,
          .overwrite = kindOf(ctx->how) == tok::OVERWRITE,
          .modeKeywords = span(ctx->how, ctx->tableKeyword ? ctx->tableKeyword : ctx->how),
          .table = qualified(ctx->table),
          .partition = partition(ctx->partition),
          .ifNotExists = ctx->guard != nullptr,
          .columns = names(ctx->columns),
          .local = ctx->local != nullptr,
          .storage = {rowFormat(ctx->rows), fileFormat(ctx->files), text(ctx->path)}};
}

std::vector<ast::Assignment> Builder::assignments(const std::vector<P::AssignmentContext*>& list) {
  std::vector<ast::Assignment> result;
  for (P::AssignmentContext* ctx : list)
    result.push_back({name(ctx->column), expression(ctx->value)});
  return result;
}

ast::Merge Builder::merge(P::MergeContext* ctx) {
  using enum ast::Merge::When::Action;
  ast::Merge merge{qualified(ctx->table),
                   name(ctx->alias),
                   source(ctx->input),
                   {span(ctx->on, ctx->condition->stop), expression(ctx->condition)}};
  for (P::MergeWhenContext* when : ctx->whens) {
    if (!merge.whens.empty() && merge.whens.back().action == Insert)
      refuse(span(when->start), "WHEN NOT MATCHED must be the last clause of a MERGE");
    const tok::Kind action = kindOf(when->action);
    merge.whens.push_back({span(when),
                           action == tok::UPDATE   ? Update
                           : action == tok::DELETE ? Delete
                                                   : Insert,
                           expression(when->condition), assignments(when->assignments),
                           when->values ? expressions(when->values->items) : ast::ExprList{}});
  }
  return merge;
}

ast::Show Builder::show(P::ShowStatementContext* ctx) {
  ast::Show show{showKind(ctx),  name(ctx->database),       qualified(ctx->table),
                 text(ctx->key), partition(ctx->partition), ctx->extended != nullptr};
  if (!ctx->pattern) return show;
  if (kindOf(ctx->pattern->start) == tok::STRING) {
    show.pattern = text(ctx->pattern->start);
  } else {
    const ast::QualifiedName words = qualified(ctx->pattern->words);
    show.pattern = {words.span, (words.database ? words.database.text + "." : "") + words.name.text,
                    true, words.opaque()};
  }
  return show;
}

ast::Describe Builder::describe(P::DescribeStatementContext* ctx) {
  using enum ast::Describe::Kind;
  ast::Describe describe{Table,
                         ctx->extended != nullptr,
                         ctx->formatted != nullptr,
                         qualified(ctx->table),
                         partition(ctx->partition),
                         names(ctx->column)};
  if (ctx->database) {
    describe.kind = Database;
    describe.name = {span(ctx->database), {}, name(ctx->database)};
  } else if (ctx->function) {
    describe.kind = Function;
    describe.name = qualified(ctx->function);
  } else if (ctx->symbol) {
    const ast::Text symbol = text(ctx->symbol);
    describe.kind = Function;
    describe.name = qualified(
        {}, {symbol.span, symbol.value, toLower(symbol.value), kindOf(ctx->symbol) == tok::STRING});
  }
  return describe;
}

ast::Msck Builder::msck(P::MsckContext* ctx) {
  using enum ast::Msck::Mode;
  const tok::Kind how = kindOf(ctx->how);
  ast::Msck msck{ctx->repair != nullptr,
                 qualified(ctx->table),
                 {},
                 how == tok::DROP   ? Drop
                 : how == tok::SYNC ? Sync
                                    : Add};
  for (P::PartitionSpecContext* spec : ctx->partitions) msck.partitions.push_back(partition(spec));
  return msck;
}

ast::Administration Builder::administration(P::StatementContext* ctx) {
  const size_t start = ctx->start->getTokenIndex();
  const Token& first = source_.tokens[start];
  const Token& second = source_.tokens[start + 1];
  ast::Administration statement{administrationKind(first, second),
                                std::string(spellingOf(first.kind))};
  const bool hasTwoWords = !first.is(tok::GRANT, tok::REVOKE) && !second.is(tok::END_OF_TEXT);
  if (hasTwoWords) statement.command += " " + std::string(spellingOf(second.kind));

  size_t tableBegin = 0;
  size_t tableEnd = 0;
  const auto takeTable = [&](auto* object) {
    if (!object || !object->table) return;
    statement.table = qualified(object->table);
    statement.partition = partition(object->partition);
    tableBegin = object->table->start->getTokenIndex();
    tableEnd = object->stop->getTokenIndex() + 1;
  };
  if (auto* s = taken<P::AdministerContext>(ctx)) {
    takeTable(s->body->locked);
    takeTable(s->body->object);
  } else if (auto* s = taken<P::ShowContext>(ctx)) {
    takeTable(s->other->object);
  }
  for (size_t i = start + 1 + hasTwoWords; i < source_.tokens.size(); ++i) {
    const bool isLast = i + 2 == source_.tokens.size();
    const Token& token = source_.tokens[i];
    const bool isTaken = i >= tableBegin && i < tableEnd;
    if (!isTaken &&
        (token.is(tok::NAME, tok::OPAQUE) || (isLast && i == start + 2 && !first.is(tok::SHOW))))
      statement.names.push_back(name(token));
  }
  return statement;
}

}  // namespace hqlc::syntax
