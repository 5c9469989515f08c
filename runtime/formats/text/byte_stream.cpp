#include "runtime/formats/text/byte_stream.h"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include "runtime/formats/bytes.h"
#include "runtime/formats/serde/transcoder.h"

namespace hqlc {
namespace {

constexpr size_t kInputBytes = (64 << 10) - Block::kPadding;

class RangeStream : public ByteStream {
 public:
  RangeStream(const InputFile& file, uint64_t begin, uint64_t end)
      : file_(file), next_(begin), end_(end) {}

  size_t read(char* out, size_t capacity) override {
    const size_t size = std::min<uint64_t>(capacity, end_ - next_);
    file_.read(next_, out, size);
    next_ += size;
    return size;
  }

 private:
  const InputFile& file_;
  uint64_t next_;
  uint64_t end_;
};

/// Feeds a library's streaming decompressor, and restarts it for each concatenated stream.
class LibraryStream : public ByteStream {
 public:
  LibraryStream(Codec codec, std::unique_ptr<ByteStream> source)
      : codec_(codec), source_(std::move(source)), buffer_(kInputBytes) {}

  size_t read(char* out, size_t capacity) final {
    capacity = std::min<size_t>(capacity, INT32_MAX);
    while (true) {
      if (input_.empty()) input_ = {buffer_.data(), source_->read(buffer_.data(), kInputBytes)};
      const bool starved = input_.empty();
      if (isBetweenStreams_) {
        if (starved) return 0;
        restart();
      }
      const Step step = advance(input_, out, capacity);
      if (step.failed) failDamaged("it is not valid " + std::string(codecName(codec_)));
      input_.remove_prefix(input_.size() - step.inputLeft);
      isBetweenStreams_ = step.ended;
      if (step.written > 0) return step.written;
      if (starved && !step.ended) failDamaged("the compressed stream does not end");
    }
  }

 protected:
  struct Step {
    size_t inputLeft = 0;
    size_t written = 0;
    bool ended = false;
    bool failed = false;
  };
  virtual void restart() = 0;
  virtual Step advance(std::string_view input, char* out, size_t capacity) = 0;

  const Codec codec_;

 private:
  std::unique_ptr<ByteStream> source_;
  Block buffer_;
  std::string_view input_;
  bool isBetweenStreams_ = true;
};

class InflateStream : public LibraryStream {
 public:
  using LibraryStream::LibraryStream;

 private:
  void restart() override {
    isal_inflate_init(&state_);
    state_.crc_flag = codec_ == Codec::Gzip ? ISAL_GZIP : ISAL_ZLIB;
  }
  Step advance(std::string_view input, char* out, size_t capacity) override {
    state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(input.data()));
    state_.avail_in = input.size();
    state_.next_out = reinterpret_cast<uint8_t*>(out);
    state_.avail_out = capacity;
    const int status = isal_inflate(&state_);
    return {state_.avail_in, capacity - state_.avail_out, state_.block_state == ISAL_BLOCK_FINISH,
            status != ISAL_DECOMP_OK};
  }

  inflate_state state_;
};

class Bzip2Stream : public LibraryStream {
 public:
  using LibraryStream::LibraryStream;
  ~Bzip2Stream() override { BZ2_bzDecompressEnd(&state_); }

 private:
  void restart() override {
    BZ2_bzDecompressEnd(&state_);
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Step advance(std::string_view input, char* out, size_t capacity) override {
    state_.next_in = const_cast<char*>(input.data());
    state_.avail_in = input.size();
    state_.next_out = out;
    state_.avail_out = capacity;
    const int status = BZ2_bzDecompress(&state_);
    return {state_.avail_in, capacity - state_.avail_out, status == BZ_STREAM_END, status < 0};
  }

  bz_stream state_{};
};

class ZstdStream : public LibraryStream {
 public:
  using LibraryStream::LibraryStream;
  ~ZstdStream() override { ZSTD_freeDCtx(context_); }

 private:
  void restart() override {}
  Step advance(std::string_view input, char* out, size_t capacity) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{out, capacity, 0};
    const size_t status = ZSTD_decompressStream(context_, &to, &from);
    return {from.size - from.pos, to.pos, status == 0, ZSTD_isError(status) != 0};
  }

  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

/// Hands out what `produce` makes, a piece at a time.
class PiecewiseStream : public ByteStream {
 public:
  size_t read(char* out, size_t capacity) final {
    while (piece_.empty()) {
      if (!produce(piece_)) return 0;
    }
    const size_t size = piece_.copy(out, capacity);
    piece_.remove_prefix(size);
    return size;
  }

 private:
  virtual bool produce(std::string_view& piece) = 0;

  std::string_view piece_;
};

class HadoopBlockStream : public PiecewiseStream {
 public:
  HadoopBlockStream(Codec raw, std::unique_ptr<ByteStream> source)
      : raw_(raw), source_(std::move(source)) {}

 private:
  /// Far above Hadoop's buffer of 256 KB.
  static constexpr size_t kMaxChunkBytes = 64 << 20;

  bool produce(std::string_view& piece) override {
    char word[4];
    while (leftInBlock_ == 0) {
      if (source_->readFully(word, 1) == 0) return false;
      require(word + 1, 3);
      leftInBlock_ = loadBig<uint32_t>(word);
    }
    require(word, 4);
    const size_t size = loadBig<uint32_t>(word);
    if (size > kMaxChunkBytes) failDamaged("it is not in Hadoop's block framing");
    packed_.reserve(size);
    require(packed_.data(), size);
    const size_t room = std::min({leftInBlock_, size * 255, kMaxChunkBytes});
    plain_.reserve(room);
    piece = {plain_.data(), decompressUpTo(raw_, {packed_.data(), size}, plain_.data(), room)};
    leftInBlock_ -= piece.size();
    return true;
  }
  void require(char* out, size_t size) {
    if (source_->readFully(out, size) < size) failDamaged("the last block does not end");
  }

  Codec raw_;
  std::unique_ptr<ByteStream> source_;
  Block packed_;
  Block plain_;
  size_t leftInBlock_ = 0;
};

class DecodingStream : public PiecewiseStream {
 public:
  DecodingStream(std::string_view encoding, std::unique_ptr<ByteStream> source)
      : transcoder_(encoding, Transcoder::ToUtf8), source_(std::move(source)) {}

 private:
  bool produce(std::string_view& piece) override {
    const size_t kept = input_.size();
    input_.resize(kept + kInputBytes);
    input_.resize(kept + source_->read(input_.data() + kept, kInputBytes));
    if (input_.empty()) return false;
    output_.clear();
    input_.erase(0, transcoder_.append(output_, input_, /*isLast=*/input_.size() == kept));
    piece = output_;
    return true;
  }

  Transcoder transcoder_;
  std::unique_ptr<ByteStream> source_;
  std::string input_;
  std::string output_;
};

}  // namespace

size_t ByteStream::readFully(char* out, size_t size) {
  size_t done = 0;
  while (done < size) {
    const size_t count = read(out + done, size - done);
    if (count == 0) break;
    done += count;
  }
  return done;
}

std::unique_ptr<ByteStream> streamOfRange(const InputFile& file, uint64_t begin, uint64_t end) {
  return std::make_unique<RangeStream>(file, begin, end);
}

std::unique_ptr<ByteStream> decompressing(Codec codec, std::unique_ptr<ByteStream> source) {
  switch (codec) {
    case Codec::None: return source;
    case Codec::Gzip:
    case Codec::Zlib: return std::make_unique<InflateStream>(codec, std::move(source));
    case Codec::Bzip2: return std::make_unique<Bzip2Stream>(codec, std::move(source));
    case Codec::Zstd: return std::make_unique<ZstdStream>(codec, std::move(source));
    case Codec::HadoopSnappy:
      return std::make_unique<HadoopBlockStream>(Codec::Snappy, std::move(source));
    case Codec::HadoopLz4:
      return std::make_unique<HadoopBlockStream>(Codec::Lz4, std::move(source));
    default: fail("raw {} cannot be read as a stream", codecName(codec));
  }
}

std::unique_ptr<ByteStream> decoding(std::string_view encoding,
                                     std::unique_ptr<ByteStream> source) {
  if (encoding.empty()) return source;
  return std::make_unique<DecodingStream>(encoding, std::move(source));
}

}  // namespace hqlc
