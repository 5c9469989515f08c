#pragma once

#include "analyzer/optimizer/support/expr_tools.h"

namespace hqlc {

/// What is believed about the values of a column or an expression at one place in a plan.
struct ValueProfile {
  double distinct = 1;
  /// The distinct values before filters on other columns thinned them out.
  double domain = 1;
  /// Those in the whole table; 0 if unknown.
  double storedValues = 0;
  /// False if they are guesses.
  bool measured = false;
  /// The result of an aggregate call.
  bool isTotal = false;
  double nullFraction = 0;
  /// For numbers and times, as they are stored.
  std::optional<double> minimum;
  std::optional<double> maximum;
  /// The table, union or aggregate that the values come from, if any, and its rows.
  const void* origin = nullptr;
  double originRows = 1;
  /// Whether a join above can pass its keys down to that scan.
  bool takesJoinKeys = false;
};

using ProfileOf = std::function<ValueProfile(const ExprPtr&)>;

/// A number or a time as a point on a line.
std::optional<double> positionOf(const Value& value);
/// The share of rows that pass all the terms.
double selectivity(const ExprList& conjuncts, const ProfileOf& profileOf);

/// Files often tell only a column's range, which overstates the values of a sparse key. If a joined
/// column spans the same range with somewhat fewer values, those are taken to be all there are.
void inferForeignKey(ValueProfile& foreign, const ValueProfile& key);

/// Estimates how two inputs match on some keys.
class KeyMatch {
 public:
  KeyMatch(double leftRows, double rightRows) : leftRows_(leftRows), rightRows_(rightRows) {}

  void addKey(const ValueProfile& left, const ValueProfile& right);
  /// Says that the keys of each side come from one table, the smaller of which has so many rows.
  /// They are then taken for that table's composite key rather than as independent.
  void assumeCompositeKey(double rows);

  bool hasKeys() const { return hasKeys_; }
  /// The share of all pairs of rows that match.
  double selectivity() const;
  /// The share of the left or the right rows that have a match.
  double matchedShare(size_t input) const;
  /// The share of that input's rows that its scans still yield, given the other input's keys.
  double scannedShare(size_t input) const { return scanned_[input]; }

 private:
  double leftRows_;
  double rightRows_;
  bool hasKeys_ = false;
  double combinations_ = 1;
  double largestDomain_ = 1;
  double largestOrigin_ = 1;
  double matched_[2] = {1, 1};
  double scanned_[2] = {1, 1};
};

}  // namespace hqlc
