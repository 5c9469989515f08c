#include <fmt/format.h>

#include "driver/write/dfs/dfs_call.h"
#include "driver/write/file_listing.h"
#include "runtime/formats/hadoop/codec_names.h"
#include "runtime/formats/input_file.h"
#include "runtime/formats/text/byte_stream.h"
#include "runtime/scheduler.h"

namespace hqlc::dfs {
namespace {

constexpr size_t kPieceBytes = 256 << 10;
constexpr uint64_t kEndBytes = 1024;

void drain(ByteStream& stream, const PrintText& consume) {
  const Block piece(kPieceBytes);
  while (const size_t size = stream.read(piece.data(), piece.size())) {
    checkCancelled();
    consume({piece.data(), size});
  }
}

std::vector<Item> childrenOf(const Call& call, const Item& folder) {
  std::vector<Item> children;
  for (const std::string& name : namesIn(folder.path)) {
    Item child = folder.child(name);
    if (child.path != call.warehouse.locations().stateFolder())
      children.push_back(std::move(child));
  }
  return children;
}

std::vector<Item> requireFiles(const Call& call) {
  std::vector<Item> items = call.requireAll();
  for (const Item& item : items) {
    if (statusOf(item.path).isFolder()) call.refuse(item.shown, "Is a directory");
  }
  return items;
}

void listItem(const Call& call, const Item& item) {
  checkCancelled();
  const std::string facts =
      call.has("C") ? "" : longListing(statusOf(item.path), call.has("h")) + " ";
  call.print(facts + item.shown + "\n");
  if (!call.has("R") || !statusOf(item.path, Links::Keep).isFolder()) return;
  for (const Item& child : childrenOf(call, item)) listItem(call, child);
}

struct Totals {
  uint64_t folders = 0;
  uint64_t files = 0;
  uint64_t bytes = 0;
};

void addUp(const Call& call, const Item& item, Links links, Totals& totals) {
  checkCancelled();
  const FileStatus status = statusOf(item.path, links);
  if (status.isFolder()) {
    ++totals.folders;
    for (const Item& child : childrenOf(call, item)) addUp(call, child, Links::Keep, totals);
  } else {
    ++totals.files;
    totals.bytes += statusOf(item.path).size;
  }
}

Totals totalsOf(const Call& call, const Item& item) {
  Totals totals;
  addUp(call, item, Links::Follow, totals);
  return totals;
}

std::string sizeText(const Call& call, uint64_t bytes) {
  return call.has("h") ? roundedSize(bytes) : std::to_string(bytes);
}

}  // namespace

void streamFile(const std::string& path, const PrintText& consume) {
  const InputFile file(path);
  drain(*streamOfRange(file, 0, statusOf(path).size), consume);
}

void list(Call& call) {
  for (const Item& item : call.requireAll()) {
    if (call.has("d") || !statusOf(item.path).isFolder()) {
      listItem(call, item);
      continue;
    }
    const std::vector<Item> children = childrenOf(call, item);
    if (!children.empty() && !call.has("R") && !call.has("C")) {
      call.print(fmt::format("Found {} items\n", children.size()));
    }
    for (const Item& child : children) listItem(call, child);
  }
}

void concatenate(Call& call) {
  for (const Item& item : requireFiles(call)) streamFile(item.path, call.print);
}

void printDecoded(Call& call) {
  for (const Item& item : requireFiles(call)) {
    const InputFile file(item.path);
    if (const std::string magic = file.head(4); magic == "SEQ\x06" || magic == "Obj\x01") {
      call.refuse(item.shown, "Only text is decoded here; read this file through a table");
    }
    const Codec codec = codecOfPath(item.path).codec;
    std::unique_ptr<ByteStream> stream = streamOfRange(file, 0, statusOf(item.path).size);
    if (codec != Codec::None) stream = decompressing(codec, std::move(stream));
    namingFile(item.path, [&] { drain(*stream, call.print); });
  }
}

void printEnd(Call& call) {
  for (const Item& item : requireFiles(call)) {
    const InputFile file(item.path);
    const uint64_t size = statusOf(item.path).size;
    const uint64_t length = std::min(size, kEndBytes);
    const uint64_t begin = call.name == "head" ? 0 : size - length;
    drain(*streamOfRange(file, begin, begin + length), call.print);
  }
}

void diskUsage(Call& call) {
  for (const Item& item : call.requireAll()) {
    const bool isOneLine = call.has("s") || !statusOf(item.path).isFolder();
    for (const Item& each : isOneLine ? std::vector{item} : childrenOf(call, item)) {
      // The second figure counts every replica, and there is one.
      call.print(
          fmt::format("{0}  {0}  {1}\n", sizeText(call, totalsOf(call, each).bytes), each.shown));
    }
  }
}

void count(Call& call) {
  for (const Item& item : call.requireAll()) {
    const Totals totals = totalsOf(call, item);
    call.print(fmt::format("{:>12} {:>12} {:>18} {}\n", totals.folders, totals.files,
                           sizeText(call, totals.bytes), item.shown));
  }
}

void test(Call& call) {
  if (call.options.size() != 2) call.refuse(call.operands[0], "Give one of -d, -e, -f, -s and -z");
  const std::vector<Item> items = call.find(call.operands[0]);
  call.succeeded = !items.empty();
  for (const Item& item : items) {
    const FileStatus status = statusOf(item.path);
    const bool isEmpty = status.isFolder() || status.size == 0;
    if ((call.has("d") && !status.isFolder()) || (call.has("f") && status.kind != FileKind::File) ||
        (call.has("s") && isEmpty) || (call.has("z") && !isEmpty)) {
      call.succeeded = false;
    }
  }
}

}  // namespace hqlc::dfs
