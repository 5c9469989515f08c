#pragma once

#include "analyzer/plan/plan.h"
#include "codegen/execution.h"
#include "codegen/pipeline/stage.h"

namespace hqlc {

/// What the pipelines of one statement share.
struct PipelineContext {
  CompileContext compile;
  /// Makes even the smallest source parallel, to test those paths on small data.
  bool isAlwaysParallel = false;
  Profile* profile = nullptr;
  /// When plans are described instead of run, takes a line for each pipeline.
  std::function<void(const std::string&)> describe;
};

/// A source and the operators that its rows flow through, built up from the source. Operators add
/// steps to one fused loop until one of them needs whole batches and cuts it.
class Pipeline {
 public:
  Pipeline(PipelineContext& context, std::string name, std::unique_ptr<BatchSource> source,
           std::vector<ColumnId> columns);

  enum class Rows : uint8_t { Same, Fewer, More };
  /// The name is shown by EXPLAIN and by profilers.
  void addStep(const std::string& name, Rows rows, Step step);
  void project(const std::vector<Assignment>& assignments);
  /// Ends the fused loop. Only these columns go on.
  void cut(const std::vector<Assignment>& columns);
  /// Sends batches of the `inputs` to the relay, and goes on with the columns that it gives.
  void addRelay(const std::string& name, const std::vector<ExprPtr>& inputs,
                std::unique_ptr<Relay> relay, std::vector<ColumnId> outputs);
  /// Counts the rows that come this far as the node's, if there is a profile.
  void passNode(const PlanNode& node);

  /// Runs on one worker, so that rows keep their order.
  void makeSerial() { isSerial_ = true; }
  void markSorted() { isSorted_ = true; }
  /// Keeps the order of the rows if the user asked for one.
  void keepOrder() { isSerial_ |= isSorted_; }
  /// Stops reading once the condition holds. The pipeline must be serial.
  void stopWhen(std::function<bool()> condition) {
    stopConditions_.push_back(std::move(condition));
  }

  /// Sends the outputs to the sink, in morsels numbered from `firstMorsel`, and returns how many
  /// there were. Does not begin or finish the sink.
  size_t run(const std::string& sinkName, const std::vector<ExprPtr>& outputs, BatchSink& sink,
             size_t firstMorsel = 0);
  /// For a pipeline whose last step keeps what it is given.
  void run();

 private:
  void closeStage(std::vector<ExprPtr> outputs);
  size_t drive(BatchSink* sink, size_t firstMorsel);
  void runMorsel(BatchSource::Cursor& cursor, size_t worker, size_t morsel, size_t firstMorsel);
  bool shouldStop() const;
  void record(double seconds, size_t workers) const;

  PipelineContext& context_;
  std::string description_;
  std::unique_ptr<BatchSource> source_;
  std::vector<std::unique_ptr<Relay>> relays_;
  StageSpec stage_;
  bool isSerial_ = false;
  bool isSorted_ = false;
  std::vector<std::function<bool()>> stopConditions_;

  struct Counter {
    const PlanNode* node;
    std::shared_ptr<PerWorker<uint64_t>> rows;
  };
  std::vector<Counter> counters_;
  std::atomic<int64_t> sourceNanoseconds_ = 0;
};

}  // namespace hqlc
