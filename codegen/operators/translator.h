#pragma once

#include "codegen/operators/demand.h"
#include "codegen/pipeline/pipeline.h"
#include "codegen/tables/table_files.h"

namespace hqlc {

/// Adds the operators above to a pipeline, and runs it. A node may call it any number of times.
using Consumer = std::function<void(Pipeline&)>;

/// Turns a plan into pipelines and runs them as it goes, so that each is compiled knowing what the
/// ones before it found. There is a file for each operator's `translate`.
class Translator {
 public:
  Translator(const Session& session, TableAccess& tables);

  void produce(const PlanNode& node, const Demand& demand, const Consumer& consumer);
  void produceInput(const PlanNode& node, size_t input, const Demand& demand,
                    const Consumer& consumer) {
    produce(*node.inputs[input], demandOn(node, input, demand), consumer);
  }
  /// Starts a pipeline at a source.
  void start(std::string name, std::unique_ptr<BatchSource> source, std::vector<ColumnId> columns,
             const Consumer& consumer);

  /// The node's columns that are wanted.
  static std::vector<ColumnId> wantedFrom(const PlanNode& node, const ColumnSet& wanted);
  std::vector<ExprPtr> references(const std::vector<ColumnId>& ids) const;
  /// Each column assigned to itself.
  std::vector<Assignment> unchanged(const std::vector<ColumnId>& ids) const;
  bool isDescribing() const { return static_cast<bool>(pipelines.describe); }
  void noteMemory(const PlanNode& node, size_t bytes) const;

  struct SharedRows {
    std::vector<ColumnId> columns;
    std::shared_ptr<RowCollector> rows;
    size_t partition = 0;
  };

  struct SuppliedRows {
    std::vector<ColumnId> columns;
    std::function<std::unique_ptr<BatchSource>()> source;
  };

  /// A column that an aggregation asks of the scan beneath it: one number for the dictionary codes
  /// of the columns that its keys depend on.
  struct CodeRequest {
    ColumnId combination;
    ColumnSet columns;
  };

  const Session& session;
  TableAccess& tables;
  /// The statement's columns, and those that operators add for their own use.
  ColumnTable columns;
  PipelineContext pipelines;
  SpillSpace spill;
  TableFiles files;
  std::unique_ptr<ConstantEvaluator> constants = makeConstantEvaluator();
  std::unordered_map<const SharedPlan*, ColumnSet> sharedDemands;
  std::unordered_map<const SharedPlan*, SharedRows> sharedRows;
  std::unordered_map<const SharedPlan*, SuppliedRows> suppliedRows;
  std::unordered_map<const Scan*, CodeRequest> codeRequests;
  /// The scans whose splits an aggregation needs whole.
  std::set<const Scan*> clusteredScans;
  /// What a sort under a LIMIT says of a column of the scan beneath it.
  std::unordered_map<const Scan*, std::pair<ColumnId, const CutOff*>> cutOffs;
};

std::vector<Type> typesOf(const std::vector<ExprPtr>& exprs);

/// An operator's node, what is wanted from it, and where its rows go.
struct Translation {
  Translator& translator;
  const PlanNode& node;
  const Demand& demand;
  const Consumer& consumer;

  void produceInput(size_t input, const Consumer& inputConsumer) const {
    translator.produceInput(node, input, demand, inputConsumer);
  }
  /// The wanted columns that come from the first input.
  std::vector<ColumnId> passedColumns() const {
    return Translator::wantedFrom(*node.inputs[0], demand.columns);
  }
};

void translate(const Scan& scan, const Translation& at);
void translate(const Values& values, const Translation& at);
void translate(const Filter& filter, const Translation& at);
void translate(const Project& project, const Translation& at);
void translate(const Join& join, const Translation& at);
void translate(const Aggregate& aggregate, const Translation& at);
void translate(const Expand& expand, const Translation& at);
void translate(const Window& window, const Translation& at);
void translate(const Sort& sort, const Translation& at);
void translate(const Limit& limit, const Translation& at);
void translate(const SetOperation& set, const Translation& at);
void translate(const Generate& generate, const Translation& at);
void translate(const Transform& transform, const Translation& at);
void translate(const SharedRef& reference, const Translation& at);

/// Adds a step that binds a BIGINT column to the hash of the keys.
void addHashStep(Pipeline& pipeline, ColumnId hash, std::vector<ExprPtr> keys);

/// A source of the values of expressions without columns.
std::unique_ptr<BatchSource> evaluatedRows(Translator& translator,
                                           const std::vector<ColumnId>& columns,
                                           const std::vector<std::vector<ExprPtr>>& rows);

}  // namespace hqlc
