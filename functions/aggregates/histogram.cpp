#include "functions/aggregates/histogram.h"

#include <cmath>

namespace hqlc::functions {
namespace {

using Bin = Histogram::Bin;

Bin merged(Bin a, Bin b) {
  const double height = a.height + b.height;
  if (a.center == b.center) return {a.center, height};
  return {a.center * (a.height / height) + b.center / height * b.height, height};
}

bool isBefore(Bin a, Bin b) { return a.center < b.center; }

}  // namespace

void Histogram::add(double value, uint32_t mostBins, Arena& arena) {
  if (std::isnan(value)) return;
  const Bin added = {value, 1};
  if (work_ >= kExactWork) {
    bins_.push(added, arena);
    if (bins_.size() >= mostBins + mostBins / 2 + 2) mergeGathered(mostBins);
    return;
  }
  const size_t place =
      std::lower_bound(bins_.begin(), bins_.end(), added, isBefore) - bins_.begin();
  if (place < bins_.size() && bins_[place].center == value) return void(++bins_[place].height);
  bins_.push(added, arena);
  std::copy_backward(bins_.begin() + place, bins_.end() - 1, bins_.end());
  bins_[place] = added;
  work_ += (bins_.size() - place) / 8;
  if (bins_.size() > mostBins) mergeClosestPair();
}

const ArenaVector<Bin>& Histogram::bins(uint32_t mostBins) {
  if (work_ >= kExactWork) mergeGathered(mostBins);
  return bins_;
}

void Histogram::mergeClosestPair() {
  size_t closest = 0;
  double smallest = bins_[1].center - bins_[0].center;
  int ties = 1;
  for (size_t i = 1; i + 1 < bins_.size(); ++i) {
    const double gap = bins_[i + 1].center - bins_[i].center;
    if (gap < smallest) {
      smallest = gap;
      closest = i;
      ties = 1;
    } else if (gap == smallest && random_.nextDouble() <= 1.0 / ++ties) {
      closest = i;
    }
  }
  bins_[closest] = merged(bins_[closest], bins_[closest + 1]);
  bins_.shrink(std::copy(bins_.begin() + closest + 2, bins_.end(), bins_.begin() + closest + 1) -
               bins_.begin());
  work_ += bins_.size();
}

void Histogram::mergeGathered(uint32_t mostBins) {
  std::sort(bins_.begin(), bins_.end(), isBefore);
  size_t distinct = 0;
  for (const Bin bin : bins_) {
    const bool repeats = distinct > 0 && bins_[distinct - 1].center == bin.center;
    repeats ? bins_[distinct - 1].height += bin.height : (bins_[distinct++] = bin).height;
  }
  bins_.shrink(distinct);
  std::vector<double> gaps;
  while (bins_.size() > mostBins) {
    size_t excess = bins_.size() - mostBins;
    gaps.clear();
    for (size_t i = 1; i < bins_.size(); ++i) gaps.push_back(bins_[i].center - bins_[i - 1].center);
    const auto widestMerged = gaps.begin() + static_cast<ptrdiff_t>(excess - 1);
    std::nth_element(gaps.begin(), widestMerged, gaps.end());
    size_t kept = 0;
    for (size_t i = 0; i < bins_.size(); ++i) {
      const bool merges = excess > 0 && i + 1 < bins_.size() &&
                          bins_[i + 1].center - bins_[i].center <= *widestMerged;
      bins_[kept++] = merges ? merged(bins_[i], bins_[i + 1]) : bins_[i];
      if (merges) ++i, --excess;
    }
    bins_.shrink(kept);
  }
}

}  // namespace hqlc::functions
