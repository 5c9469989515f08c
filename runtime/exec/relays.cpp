#include "runtime/exec/relays.h"

#include <algorithm>

#include "runtime/rows/row_collector.h"

namespace hqlc {
namespace {

class Limiter : public Relay {
 public:
  Limiter(std::vector<Type> columns, RowQuota& quota)
      : columns_(std::move(columns)), quota_(quota) {}

  void consume(size_t worker, size_t morsel, const Batch& batch) override {
    const uint64_t skipped = std::min<uint64_t>(quota_.toSkip, batch.rows);
    Batch rest = batch;
    rest.rows = std::min(quota_.toPass, batch.rows - skipped);
    quota_.toSkip -= skipped;
    quota_.toPass -= rest.rows;
    for (size_t index = 0; index < columns_.size(); ++index) {
      Vector& vector = rest.columns[index];
      vector = {vector.as<char>() + skipped * columns_[index].width(), vector.nulls + skipped};
    }
    if (rest.rows != 0) next->consume(worker, morsel, rest);
  }

 private:
  std::vector<Type> columns_;
  RowQuota& quota_;
};

class Generator : public Relay {
 public:
  Generator(std::vector<Type> passed, std::vector<Type> arguments, std::vector<Type> generated,
            bool outer, std::function<std::unique_ptr<TableKernel>()> makeKernel)
      : passed_(std::move(passed)),
        arguments_(std::move(arguments)),
        generated_(std::move(generated)),
        outer_(outer),
        makeKernel_(std::move(makeKernel)) {}

  void consume(size_t worker, size_t morsel, const Batch& batch) override {
    Local& local = locals_.of(worker, *this);
    local.arena.reset();
    const auto add = [&](uint32_t origin, uint32_t count) {
      // Most rows give few, and a loop over the exact number would be guessed wrong.
      for (uint32_t done = 0; done < count; done += kOriginsAtOnce)
        std::fill_n(&local.origins[local.batch.rows + done], kOriginsAtOnce, origin);
      local.batch.rows += count;
      if (local.batch.rows == kBatchRows) flush(local, worker, morsel, batch);
    };
    const auto nextRow = [&] { return &local.rows[local.batch.rows * generated_.size()]; };
    for (uint32_t origin = 0; origin < batch.rows; ++origin) {
      for (size_t i = 0; i < arguments_.size(); ++i) {
        local.arguments[i] = batch.columns[passed_.size() + i].at(origin, arguments_[i].width());
      }
      local.kernel->start(local.arguments.data(), local.arena);
      bool any = false;
      for (bool mayHaveMore = true; mayHaveMore;) {
        const uint32_t room = kBatchRows - local.batch.rows;
        const uint32_t count = local.kernel->next(nextRow(), room, local.arena);
        add(origin, count);
        any |= count != 0;
        mayHaveMore = count == room;
      }
      if (any || !outer_) continue;
      std::fill_n(nextRow(), generated_.size(), Datum());
      add(origin, 1);
    }
    if (local.batch.rows != 0) flush(local, worker, morsel, batch);
  }

 private:
  static constexpr uint32_t kOriginsAtOnce = 8;

  struct Local {
    explicit Local(const Generator& generator)
        : kernel(generator.makeKernel_()),
          arguments(generator.arguments_.size()),
          rows(generator.generated_.size() * kBatchRows) {
      for (const Type& type : generator.passed_) buffers.emplace_back(type.width());
      for (const Type& type : generator.generated_) buffers.emplace_back(type.width());
      for (const VectorBuffer& buffer : buffers) batch.columns.push_back(buffer.vector());
    }

    std::unique_ptr<TableKernel> kernel;
    std::vector<Datum> arguments;
    /// The generated rows. Reading one just after it was made would stall the processor.
    std::vector<Datum> rows;
    std::vector<VectorBuffer> buffers;
    /// The input row behind each row of the output.
    std::vector<uint32_t> origins = std::vector<uint32_t>(kBatchRows + kOriginsAtOnce);
    Arena arena;
    Batch batch;
  };

  void flush(Local& local, size_t worker, size_t morsel, const Batch& input) {
    checkCancelled();
    const std::span origins(local.origins.data(), local.batch.rows);
    for (size_t column = 0; column < passed_.size(); ++column) {
      const Vector from = input.columns[column];
      uint8_t* nulls = local.buffers[column].nulls();
      withCellOf(passed_[column].width(), [&]<typename Cell>(Cell) {
        Cell* cells = local.buffers[column].data<Cell>();
        for (const uint32_t origin : origins) {
          *cells++ = from.as<Cell>()[origin];
          *nulls++ = from.nulls[origin];
        }
      });
    }
    for (size_t column = 0; column < generated_.size(); ++column) {
      const VectorBuffer& buffer = local.buffers[passed_.size() + column];
      withCellOf(buffer.width(), [&, step = generated_.size()]<typename Cell>(Cell) {
        const Datum* value = &local.rows[column];
        Cell* cells = buffer.data<Cell>();
        uint8_t* nulls = buffer.nulls();
        for (size_t row = 0; row < origins.size(); ++row, value += step) {
          cells[row] = value->as<Cell>();
          nulls[row] = value->isNull;
        }
      });
    }
    next->consume(worker, morsel, local.batch);
    local.batch.rows = 0;
  }

  std::vector<Type> passed_;
  std::vector<Type> arguments_;
  std::vector<Type> generated_;
  bool outer_;
  std::function<std::unique_ptr<TableKernel>()> makeKernel_;
  PerWorker<Local> locals_;
};

class ChainFinder : public Relay {
 public:
  explicit ChainFinder(const JoinTable& table) : table_(table) {}

  void consume(size_t worker, size_t morsel, const Batch& batch) override {
    Local& local = locals_.of(worker);
    table_.lookUp(batch.columns[0], batch.rows, local.chains.as<const char*>());
    local.batch = batch;
    local.batch.columns.push_back({local.chains.data()});
    next->consume(worker, morsel, local.batch);
  }

 private:
  struct Local {
    Block chains{kBatchRows * sizeof(char*)};
    Batch batch;
  };

  const JoinTable& table_;
  PerWorker<Local> locals_;
};

class ConstantRows : public BatchSource {
 public:
  ConstantRows(std::vector<Type> columns, std::vector<std::vector<Value>> rows)
      : columns_(std::move(columns)), rows_(std::move(rows)) {}

  size_t morselCount() const override { return 1; }
  double rowCount() const override { return static_cast<double>(rows_.size()); }
  std::unique_ptr<Cursor> cursor() override { return std::make_unique<RowCursor>(*this); }

 private:
  struct RowCursor : Cursor {
    explicit RowCursor(const ConstantRows& source) : rows(source.rows_) {
      for (const Type& type : source.columns_) {
        buffers.emplace_back(type.width(), std::min<size_t>(kBatchRows, rows.size()));
        batch.columns.push_back(buffers.back().vector());
      }
    }

    void start(size_t /*morsel*/) override { position = 0; }
    const Batch* next() override {
      for (batch.rows = 0; batch.rows < kBatchRows && position < rows.size();
           ++batch.rows, ++position) {
        for (size_t i = 0; i < buffers.size(); ++i)
          buffers[i].set(batch.rows, rows[position][i].datum());
      }
      return batch.rows == 0 ? nullptr : &batch;
    }

    const std::vector<std::vector<Value>>& rows;
    size_t position = 0;
    std::vector<VectorBuffer> buffers;
    Batch batch;
  };

  std::vector<Type> columns_;
  std::vector<std::vector<Value>> rows_;
};

}  // namespace

std::unique_ptr<Relay> makeLimit(std::vector<Type> columns, RowQuota& quota) {
  return std::make_unique<Limiter>(std::move(columns), quota);
}

std::unique_ptr<Relay> makeGenerator(std::vector<Type> passed, std::vector<Type> arguments,
                                     std::vector<Type> generated, bool outer,
                                     std::function<std::unique_ptr<TableKernel>()> makeKernel) {
  return std::make_unique<Generator>(std::move(passed), std::move(arguments), std::move(generated),
                                     outer, std::move(makeKernel));
}

std::unique_ptr<Relay> makeChainFinder(const JoinTable& table) {
  return std::make_unique<ChainFinder>(table);
}

std::unique_ptr<BatchSource> constantRows(std::vector<Type> columns,
                                          std::vector<std::vector<Value>> rows) {
  return std::make_unique<ConstantRows>(std::move(columns), std::move(rows));
}

}  // namespace hqlc
