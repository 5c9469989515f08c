#pragma once

#include <functional>

#include "common/memory.h"
#include "common/values/datum.h"

// The calling conventions between functions written in C++ and the code that runs queries.
namespace hqlc {

/// One call site on one thread, so it may keep state such as a compiled pattern.
class ScalarKernel {
 public:
  /// Sets `*result`, null flag included. Bytes may point into an argument's, the kernel's constant
  /// data, or the arena, and must stay valid until the arena is reset.
  using Entry = void (*)(ScalarKernel* self, const Datum* arguments, Datum* result, Arena* arena);

  explicit ScalarKernel(Entry entry) : entry(entry) {}
  virtual ~ScalarKernel() = default;

  /// A plain pointer, so that generated code needs no knowledge of virtual tables.
  const Entry entry;
};

/// Shared by all threads. A state is `stateSize` bytes aligned to 8 and is never destroyed, so
/// whatever it grows comes from the arena, which counts against the memory budget.
class AggregateKernel {
 public:
  virtual ~AggregateKernel() = default;

  virtual size_t stateSize() const = 0;
  /// True if a state points nowhere, so that it can be copied, spilled and merged. Otherwise each
  /// group gets all its rows on one thread, and `merge` is never called.
  virtual bool isPlain() const = 0;
  virtual void initialize(char* state) const = 0;
  /// Sees NULL arguments too. The arguments' bytes do not outlive the call.
  virtual void update(char* state, const Datum* arguments, Arena& arena) const = 0;
  virtual void merge(char* state, const char* other) const {}
  /// May be followed by more updates, as in a running window.
  virtual Datum finish(char* state, Arena& arena) const = 0;
};

/// A table function at one call site on one thread: `start`, then `next` until it runs out.
class TableKernel {
 public:
  virtual ~TableKernel() = default;

  /// The arguments stay valid until the next `start`.
  virtual void start(const Datum* arguments, Arena& arena) = 0;
  /// Fills `most` rows, or all that are left, with a datum for each column. Says how many.
  virtual uint32_t next(Datum* rows, uint32_t most, Arena& arena) = 0;
};

}  // namespace hqlc
