#include "codegen/pipeline/pipeline.h"

#include <algorithm>

#include "common/stopwatch.h"
#include "runtime/progress.h"

namespace hqlc {
namespace {

/// Below this a second thread saves less than it costs, and one keeps rows in file order.
constexpr double kRowsWorthSharing = 20'000;

}  // namespace

Pipeline::Pipeline(PipelineContext& context, std::string name, std::unique_ptr<BatchSource> source,
                   std::vector<ColumnId> columns)
    : context_(context),
      description_(std::move(name)),
      source_(std::move(source)),
      stage_{.inputs = std::move(columns)} {}

void Pipeline::addStep(const std::string& name, Rows rows, Step step) {
  stage_.steps.push_back(std::move(step));
  stage_.drops |= rows == Rows::Fewer;
  stage_.repeats |= rows == Rows::More;
  if (!name.empty()) stage_.name += (stage_.name.empty() ? "" : "+") + name;
}

void Pipeline::project(const std::vector<Assignment>& assignments) {
  std::vector<Assignment> computed;
  for (const auto& [id, expr] : assignments) {
    if (expr->kind != ExprKind::Column) {
      computed.push_back({id, expr});
    } else if (id != expr->column) {
      const auto earlier = stage_.aliases.find(expr->column);
      const ColumnId source = earlier != stage_.aliases.end() ? earlier->second : expr->column;
      stage_.aliases[id] = source;
    }
  }
  if (computed.empty()) return;
  addStep("project", Rows::Same, [computed](Emitter& emitter, const auto& next) {
    for (const auto& [id, expr] : computed) emitter.bind(id, emitter.emit(expr));
    next();
  });
}

void Pipeline::closeStage(std::vector<ExprPtr> outputs) {
  if (!stage_.name.empty()) description_ += " -> [" + stage_.name + "]";
  if (stage_.name.empty()) stage_.name = "project";
  stage_.outputs = std::move(outputs);
  relays_.push_back(makeStage(std::exchange(stage_, {}), context_.compile));
}

void Pipeline::cut(const std::vector<Assignment>& columns) {
  std::vector<ExprPtr> outputs;
  for (const Assignment& column : columns) outputs.push_back(column.expr);
  closeStage(std::move(outputs));
  for (const Assignment& column : columns) stage_.inputs.push_back(column.id);
}

void Pipeline::addRelay(const std::string& name, const std::vector<ExprPtr>& inputs,
                        std::unique_ptr<Relay> relay, std::vector<ColumnId> outputs) {
  closeStage(inputs);
  description_ += " -> " + name;
  relays_.push_back(std::move(relay));
  stage_.inputs = std::move(outputs);
}

void Pipeline::passNode(const PlanNode& node) {
  if (context_.profile == nullptr) return;
  const auto rows = counters_.emplace_back(&node, std::make_shared<PerWorker<uint64_t>>()).rows;
  addStep("", Rows::Same, [rows](Emitter& emitter, const auto& next) {
    Ir& ir = emitter.ir;
    const IrValue counter = ir.slot([rows](Frame& frame) { return &rows->of(frame.worker); });
    ir.store(ir.add(ir.load(ir.i64, counter), ir.word(1)), counter);
    next();
  });
}

size_t Pipeline::run(const std::string& sinkName, const std::vector<ExprPtr>& outputs,
                     BatchSink& sink, size_t firstMorsel) {
  closeStage(outputs);
  description_ += " -> " + sinkName;
  return drive(&sink, firstMorsel);
}

void Pipeline::run() {
  closeStage({});
  drive(nullptr, 0);
}

size_t Pipeline::drive(BatchSink* sink, size_t firstMorsel) {
  if (context_.describe) {
    context_.describe(description_);
    return 0;
  }
  for (size_t index = 0; index < relays_.size(); ++index) {
    relays_[index]->next = index + 1 < relays_.size() ? relays_[index + 1].get() : sink;
  }
  const Stopwatch stopwatch;
  const size_t morsels = source_->morselCount();
  const bool isWorthSharing = context_.isAlwaysParallel || source_->rowCount() >= kRowsWorthSharing;
  const size_t workers = isSerial_ || !isWorthSharing ? 1 : std::min(morsels, workerCount());
  std::vector<std::unique_ptr<BatchSource::Cursor>> cursors(workers);
  const auto task = [&](size_t worker, size_t morsel) {
    try {
      if (!cursors[worker]) cursors[worker] = source_->cursor();
      context_.compile.progress = static_cast<double>(morsel + 1) / static_cast<double>(morsels);
      noteMorselStarted(morsel, morsels);
      if (!shouldStop()) runMorsel(*cursors[worker], worker, morsel, firstMorsel);
      for (const auto& relay : relays_) relay->endMorsel(worker, firstMorsel + morsel);
      if (sink != nullptr) sink->endMorsel(worker, firstMorsel + morsel);
    } catch (...) {
      if (sink != nullptr) sink->abandon();
      throw;
    }
  };
  parallelFor(morsels, task, workers);
  context_.compile.progress = 1;
  if (!counters_.empty()) record(stopwatch.seconds(), workers);
  return morsels;
}

void Pipeline::runMorsel(BatchSource::Cursor& cursor, size_t worker, size_t morsel,
                         size_t firstMorsel) {
  Stopwatch reading;
  cursor.start(morsel);
  while (const Batch* batch = cursor.next()) {
    if (!counters_.empty()) sourceNanoseconds_ += reading.nanoseconds();
    relays_.front()->consume(worker, firstMorsel + morsel, *batch);
    if (shouldStop()) return;
    checkCancelled();
    if (!counters_.empty()) reading = {};
  }
  sourceNanoseconds_ += reading.nanoseconds();
}

bool Pipeline::shouldStop() const {
  return std::any_of(stopConditions_.begin(), stopConditions_.end(),
                     [](const auto& holds) { return holds(); });
}

void Pipeline::record(double seconds, size_t workers) const {
  auto& operators = context_.profile->operators;
  for (const Counter& counter : counters_) {
    uint64_t& rows = operators[counter.node].rows;
    for (const uint64_t* count : counter.rows->all()) rows += *count;
  }
  const double reading = static_cast<double>(sourceNanoseconds_) * 1e-9 /
                         static_cast<double>(std::max<size_t>(workers, 1));
  operators[counters_.front().node].seconds += reading;
  operators[counters_.back().node].seconds += seconds - reading;
}

}  // namespace hqlc
