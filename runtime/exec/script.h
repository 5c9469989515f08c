#pragma once

#include "runtime/formats/file_format.h"
#include "runtime/rows/spill_space.h"

namespace hqlc {

/// The command of a TRANSFORM. Rows go to it and come back through temporary files, so neither side
/// can block the other. As a sink it takes the rows on one worker.
class Script : public BatchSink {
 public:
  /// The layouts describe the lines that go in and those that come out.
  Script(std::string command, FileLayout input, FileLayout output, std::string scratchFolder);

  void consume(size_t worker, size_t morsel, const Batch& batch) override;
  /// Runs the command, and fails unless it succeeds. The source must not outlive this.
  std::unique_ptr<BatchSource> run();

 private:
  struct Input : OutputStream {
    explicit Input(const std::string& folder) : file(folder) {}
    void write(std::string_view bytes) override {
      file.write(std::exchange(size, size + bytes.size()), bytes);
    }

    ScratchFile file;
    uint64_t size = 0;
  };

  void execute() const;

  std::string command_;
  std::string scratchFolder_;
  const Settings& settings_;
  std::vector<Column> columns_;
  Input input_;
  ScratchFile output_;
  std::unique_ptr<FileFormat> inputFormat_;
  std::unique_ptr<FileFormat> outputFormat_;
  std::unique_ptr<FileWriter> writer_;
  FileInfo outputInfo_;
  std::unique_ptr<DataFile> outputFile_;
};

}  // namespace hqlc
