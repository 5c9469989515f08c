#include "runtime/warehouse/row_stash.h"

#include <unistd.h>

#include "runtime/formats/bytes.h"
#include "runtime/formats/input_file.h"
#include "runtime/scheduler.h"

namespace hqlc {

RowStash::~RowStash() {
  if (spill_.size() > 0 || !spilledSizes_.empty()) unlink(spill_.path().c_str());
}

void RowStash::add(const Batch& batch, Selection rows) {
  for (const uint32_t row : rows) {
    for (size_t column = 0; column < columns_.size(); ++column) {
      const Vector& vector = batch.columns[column];
      rows_ += static_cast<char>(vector.nulls[row]);
      if (vector.nulls[row] != 0) continue;
      if (columns_[column] == Physical::Bytes) {
        const std::string_view text = vector.as<StringRef>()[row].view();
        appendVarint(rows_, text.size());
        rows_ += text;
      } else {
        const size_t width = widthOf(columns_[column]);
        rows_.append(vector.as<char>() + row * width, width);
      }
    }
  }
}

void RowStash::spill() {
  if (rows_.empty()) return;
  spilledSizes_.push_back(rows_.size());
  spill_.write(rows_);
  spill_.flush();
  std::string().swap(rows_);
}

void RowStash::replay(const std::function<void(const Batch&)>& consume) {
  Block buffer;
  InputFile file;
  uint64_t offset = 0;
  for (const size_t size : spilledSizes_) {
    file.reopen(spill_.path());
    decode(file.read(offset, size, buffer), consume);
    offset += size;
  }
  // Writers may read a little past a string's end.
  rows_.reserve(rows_.size() + Block::kPadding);
  decode(rows_, consume);
}

void RowStash::decode(std::string_view rows,
                      const std::function<void(const Batch&)>& consume) const {
  std::vector<VectorBuffer> buffers;
  Batch batch;
  for (const Physical physical : columns_) {
    batch.columns.push_back(buffers.emplace_back(widthOf(physical)).vector());
  }
  for (ByteReader in(rows); !in.atEnd(); consume(batch)) {
    checkCancelled();
    for (batch.rows = 0; batch.rows < kBatchRows && !in.atEnd(); ++batch.rows) {
      for (size_t column = 0; column < columns_.size(); ++column) {
        const size_t width = buffers[column].width();
        const bool isBytes = columns_[column] == Physical::Bytes;
        buffers[column].set(batch.rows, in.byte() != 0 ? Datum()
                                        : isBytes      ? Datum::ofBytes(in.bytes(in.varint()))
                                                  : Datum::load(in.bytes(width).data(), width));
      }
    }
  }
}

}  // namespace hqlc
