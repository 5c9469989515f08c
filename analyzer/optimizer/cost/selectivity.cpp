#include "analyzer/optimizer/cost/selectivity.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace hqlc {
namespace {

// Guesses for what statistics cannot tell.
constexpr double kEquality = 0.05;
constexpr double kInequality = 0.35;
constexpr double kOutliers = 0.05;
constexpr double kFunctionTest = 0.1;
constexpr double kUnknownTest = 0.5;
constexpr double kLeastSelectivity = 1e-9;

double equalitySelectivity(const ValueProfile& profile) {
  return profile.measured ? (1 - profile.nullFraction) / profile.distinct : kEquality;
}

/// The part of a column's values that passes its comparisons, with 0 the least and 1 the greatest.
struct Range {
  double from = 0;
  double to = 1;
  double oneValue = 0;

  double share() const { return std::max(to - from, oneValue / 2); }
};

bool narrowRange(const ExprPtr& term, const ProfileOf& profileOf,
                 std::map<ColumnId, Range>& ranges) {
  using enum CompareOp;
  if (term->kind != ExprKind::Compare || !testsColumnAgainstLiterals(term)) return false;
  const CompareOp op = term->compare;
  if (op == Equal || op == NotEqual || op == NullSafeEqual) return false;
  const ValueProfile profile = profileOf(term->arguments[0]);
  const std::optional<double> bound = positionOf(term->arguments[1]->value);
  if (!bound || !profile.minimum || !(profile.minimum < profile.maximum)) return false;

  Range& range = ranges[term->arguments[0]->column];
  range.oneValue = 1 / profile.distinct;
  const double position = (*bound - *profile.minimum) / (*profile.maximum - *profile.minimum);
  const bool cutsAfterBound = op == LessEqual || op == Greater;
  const double cut = position * (1 - range.oneValue) + (cutsAfterBound ? range.oneValue : 0);
  if (op == Less || op == LessEqual) {
    range.to = std::min(range.to, cut);
  } else {
    range.from = std::max(range.from, cut);
  }
  return true;
}

/// A total is compared with zero to guard a division, and with anything else to find the outliers.
double inequalitySelectivity(const Expr& term, const ProfileOf& profileOf) {
  const ExprPtr& bound = term.arguments[1];
  if (!isLiteral(bound) || !profileOf(term.arguments[0]).isTotal) return kInequality;
  return term.compare == CompareOp::Greater && positionOf(bound->value) == 0 ? 1 - kOutliers
                                                                             : kOutliers;
}

double comparisonSelectivity(const Expr& term, const ProfileOf& profileOf) {
  const bool negated = term.compare == CompareOp::NotEqual;
  if (!negated && term.compare != CompareOp::Equal && term.compare != CompareOp::NullSafeEqual) {
    return inequalitySelectivity(term, profileOf);
  }
  double equal = equalitySelectivity(profileOf(term.arguments[0]));
  if (!isLiteral(term.arguments[1])) {
    const ValueProfile other = profileOf(term.arguments[1]);
    if (other.measured) equal = std::min(equal, equalitySelectivity(other));
  }
  return negated ? std::max(1 - equal, kEquality) : equal;
}

double jointSelectivity(const ExprList& conjuncts, const ProfileOf& profileOf);

double termSelectivity(const ExprPtr& term, const ProfileOf& profileOf) {
  const ExprList& arguments = term->arguments;
  switch (term->kind) {
    case ExprKind::Literal: return isBooleanLiteral(term, true) ? 1 : 0;
    case ExprKind::Or: {
      double failing = 1;
      for (const ExprPtr& each : arguments)
        failing *= 1 - jointSelectivity(conjunctsOf(each), profileOf);
      return 1 - failing;
    }
    case ExprKind::Not:
      return std::max(1 - jointSelectivity(conjunctsOf(arguments[0]), profileOf), kEquality);
    case ExprKind::IsNull: {
      const ValueProfile profile = profileOf(arguments[0]);
      return profile.measured ? std::max(profile.nullFraction, 0.01) : kFunctionTest;
    }
    case ExprKind::Compare: return comparisonSelectivity(*term, profileOf);
    case ExprKind::InList: {
      const auto items = static_cast<double>(arguments.size() - 1);
      return std::min(1.0, items * equalitySelectivity(profileOf(arguments[0])));
    }
    case ExprKind::Call: return kFunctionTest;
    default: return kUnknownTest;
  }
}

double jointSelectivity(const ExprList& conjuncts, const ProfileOf& profileOf) {
  double share = 1;
  std::map<ColumnId, Range> ranges;
  for (const ExprPtr& term : conjuncts) {
    if (!narrowRange(term, profileOf, ranges)) share *= termSelectivity(term, profileOf);
  }
  for (const auto& [column, range] : ranges) share *= range.share();
  return std::clamp(share, kLeastSelectivity, 1.0);
}

}  // namespace

std::optional<double> positionOf(const Value& value) {
  const Type& type = value.type();
  if (value.isNull() || type.physical() == Physical::Bytes) return std::nullopt;
  if (!type.isFloating()) return static_cast<double>(value.integer());
  const double number =
      type.is(TypeKind::Float) ? value.datum().as<float>() : value.datum().as<double>();
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

double selectivity(const ExprList& conjuncts, const ProfileOf& profileOf) {
  // A long OR asks about the same columns again and again.
  std::map<ColumnId, ValueProfile> known;
  return jointSelectivity(conjuncts, [&](const ExprPtr& expr) {
    if (!isColumn(expr)) return profileOf(expr);
    if (!known.contains(expr->column)) known[expr->column] = profileOf(expr);
    return known[expr->column];
  });
}

void inferForeignKey(ValueProfile& foreign, const ValueProfile& key) {
  constexpr double kSparsest = 8;
  if (!foreign.minimum || !foreign.maximum || !key.minimum || !key.maximum) return;
  const double slack = (*key.maximum - *key.minimum) / 100;
  if (std::abs(*foreign.minimum - *key.minimum) > slack) return;
  if (std::abs(*foreign.maximum - *key.maximum) > slack) return;
  if (foreign.storedValues <= key.storedValues) return;
  if (foreign.storedValues > key.storedValues * kSparsest) return;
  foreign.domain *= key.storedValues / foreign.storedValues;
  foreign.distinct = std::min(foreign.distinct, foreign.domain);
  foreign.storedValues = key.storedValues;
}

// The smaller domain is taken to lie within the larger, as a foreign key's does. A filtered side is
// taken to keep values that the other has: a query asks for the years in which there were sales.
void KeyMatch::addKey(const ValueProfile& left, const ValueProfile& right) {
  const double leftValues = std::min(left.distinct, leftRows_);
  const double rightValues = std::min(right.distinct, rightRows_);
  const double values =
      std::max({leftValues, rightValues, std::min(left.domain, right.domain), 1.0});
  hasKeys_ = true;
  combinations_ *= values;
  largestDomain_ = std::max(largestDomain_, values);
  largestOrigin_ = std::max({largestOrigin_, left.originRows, right.originRows, values});
  matched_[0] *= rightValues / values;
  matched_[1] *= leftValues / values;
  if (left.takesJoinKeys) scanned_[0] *= rightValues / values;
  if (right.takesJoinKeys) scanned_[1] *= leftValues / values;
}

void KeyMatch::assumeCompositeKey(double rows) {
  combinations_ = std::min(combinations_, std::max(rows, largestDomain_));
}

// Keys are seldom independent enough to have more combinations than their largest table has rows.
double KeyMatch::selectivity() const { return 1 / std::min(combinations_, largestOrigin_); }

double KeyMatch::matchedShare(size_t input) const {
  return std::min(matched_[input], (input == 0 ? rightRows_ : leftRows_) * selectivity());
}

}  // namespace hqlc
