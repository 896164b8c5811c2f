#include "data/cuts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "support/row_loops.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

constexpr std::size_t kSampleRows = 1U << 16U;
/// Neighbouring columns of a row-major array share cache lines, so they are read together.
constexpr std::size_t kColumnsTogether = 8;

struct Weighted {
  double value;
  double weight;
};

/// Infinities become the largest numbers, so that every cut is finite, and -0 becomes 0.
double tame(double value) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  return std::clamp(value, -kLargest, kLargest) + 0.0;
}

/// Moves a cut to where float32 rounding turns, so that a value and its float32 go the same way.
double at_edge_of_float(double cut) {
  if (std::abs(cut) >= std::numeric_limits<float>::max()) return cut;
  const auto rounded = static_cast<float>(cut);
  if (rounded == cut) return cut;
  const double edge = std::midpoint<double>(rounded, std::nextafter(rounded, INFINITY));
  return static_cast<float>(edge) == rounded ? edge : std::nextafter(edge, -INFINITY);
}

/// A cut with `low` on its left and `high` on its right, even if no number lies between them.
double cut_between(double low, double high) {
  const double middle = low / 2 + high / 2;
  for (const double cut : {at_edge_of_float(middle), middle}) {
    if (cut >= low && cut < high) return cut;
  }
  return low;
}

/// A column's distinct values, until they are too many.
class DistinctValues {
 public:
  explicit DistinctValues(std::size_t most) : most_(most) { slots_.fill(kFree); }

  void add(std::span<const double> values) {
    for (std::size_t i = 0; i < values.size() && !overflowed(); ++i) {
      if (std::isnan(values[i])) continue;
      const auto bits = std::bit_cast<std::uint64_t>(tame(values[i]));
      std::size_t slot = (bits ^ (bits >> 32U)) * 0x9e3779b97f4a7c15U >> (64 - kSlotBits);
      while (slots_[slot] != bits && slots_[slot] != kFree) slot = (slot + 1) % slots_.size();
      if (slots_[slot] == bits) continue;
      slots_[slot] = bits;
      found_.push_back(std::bit_cast<double>(bits));
    }
  }

  [[nodiscard]] bool overflowed() const { return found_.size() > most_; }

  /// Adds the values that the other workers of a team have found.
  void share(const Context& context) {
    const std::size_t room = most_ + 2;
    std::vector<double> lists(context.team()->workers * room);
    double* const own = &lists[context.team()->worker * room];
    own[0] = static_cast<double>(found_.size());
    std::ranges::copy(found_, own + 1);
    context.collect_over_team(lists);
    for (std::size_t first = 0; first < lists.size(); first += room) {
      add({&lists[first + 1], static_cast<std::size_t>(lists[first])});
    }
  }

  std::vector<double> cuts() {
    std::ranges::sort(found_);
    std::vector<double> cuts;
    for (std::size_t i = 1; i < found_.size(); ++i)
      cuts.push_back(cut_between(found_[i - 1], found_[i]));
    return cuts;
  }

 private:
  static constexpr unsigned kSlotBits = 10;
  static constexpr std::uint64_t kFree = ~std::uint64_t{0};
  std::size_t most_;
  std::array<std::uint64_t, 1U << kSlotBits> slots_{};
  std::vector<double> found_;
};

/// A radix sort by the leading 32 bits, then by comparison within the few runs that share them.
void sort_by_value(std::vector<Weighted>& items) {
  const auto leading = [](const Weighted& item) {
    const auto bits = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(item.value) >> 32U);
    return bits ^ (-(bits >> 31U) | 0x80000000U);
  };
  std::vector<Weighted> spare(items.size());
  for (unsigned shift = 0; shift < 32; shift += 11) {
    const auto digit = [&](const Weighted& item) { return (leading(item) >> shift) & 2047U; };
    std::array<std::uint32_t, 2048> next{};
    for (const Weighted& item : items) ++next[digit(item)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const Weighted& item : items) spare[next[digit(item)]++] = item;
    items.swap(spare);
  }
  for (auto run = items.begin(); run != items.end();) {
    const auto end = std::find_if(
        run + 1, items.end(), [&](const Weighted& item) { return leading(item) != leading(*run); });
    if (!std::ranges::is_sorted(run, end, {}, &Weighted::value)) {
      std::ranges::stable_sort(run, end, {}, &Weighted::value);
    }
    run = end;
  }
}

/// Bins of about equal weight. A value that outweighs a bin gets its own and uses up only that one.
std::vector<double> quantile_cuts(std::vector<Weighted>& sample, std::size_t max_bins) {
  sort_by_value(sample);
  std::size_t distinct = 0;
  double total = 0;
  for (const Weighted item : sample) {
    if (distinct > 0 && sample[distinct - 1].value == item.value) {
      sample[distinct - 1].weight += item.weight;
    } else {
      sample[distinct++] = item;
    }
    total += item.weight;
  }
  sample.resize(distinct);

  const auto is_heavy = [&](const Weighted& item) {
    return item.weight * static_cast<double>(max_bins) > total || distinct <= max_bins;
  };
  double weight_left = total;
  auto bins_left = static_cast<double>(max_bins);
  for (const Weighted& item : sample) {
    if (!is_heavy(item)) continue;
    weight_left -= item.weight;
    --bins_left;
  }
  std::vector<double> cuts;
  double in_bin = 0;
  for (std::size_t i = 0; i + 1 < distinct && cuts.size() + 1 < max_bins; ++i) {
    if (!is_heavy(sample[i])) {
      in_bin += sample[i].weight;
      if (in_bin * bins_left < weight_left && !is_heavy(sample[i + 1])) continue;
      weight_left -= std::exchange(in_bin, 0);
      --bins_left;
    }
    cuts.push_back(cut_between(sample[i].value, sample[i + 1].value));
  }
  return cuts;
}

class CutFinder {
 public:
  CutFinder(std::span<const double> weights, std::size_t max_bins, const Context& context)
      : rows_(weights.size()),
        max_bins_(max_bins),
        sample_(context, weights.size(), kSampleRows),
        weights_(sample_.take(weights)) {}

  void find(std::span<const Column> columns, std::span<std::vector<double>> cuts,
            const Context& context) const {
    std::vector<Scan> scans;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].sparse() != nullptr && context.team() == nullptr) {
        cuts[i] = sparse_cuts(*columns[i].sparse());
      } else if (is_measured(columns[i].kind())) {
        scans.push_back({&columns[i], &cuts[i], DistinctValues(max_bins_),
                         std::vector<double>(sample_.size())});
      }
    }
    if (!scans.empty()) read(scans);
    for (Scan& scan : scans) {
      if (context.team() != nullptr) scan.distinct.share(context);
      if (!scan.distinct.overflowed()) {
        *scan.cuts = scan.distinct.cuts();
        continue;
      }
      context.collect_over_team(scan.sampled);
      std::vector<Weighted> sample;
      sample.reserve(sample_.size());
      for (std::size_t i = 0; i < sample_.size(); ++i) add(sample, scan.sampled[i], weights_[i]);
      *scan.cuts = quantile_cuts(sample, max_bins_);
    }
  }

 private:
  struct Scan {
    const Column* column;
    std::vector<double>* cuts;
    DistinctValues distinct;
    std::vector<double> sampled;
  };

  static void add(std::vector<Weighted>& sample, double value, double weight) {
    if (!std::isnan(value)) sample.push_back({tame(value), weight});
  }

  void read(std::span<Scan> scans) const {
    std::array<double, kBlockRows> buffer{};
    const auto members = sample_.members();
    auto next = members.begin();
    for_each_block({0, rows_}, [&](RowRange block) {
      const auto first = next;
      while (next != members.end() && next->row < block.end) ++next;
      const bool few_sampled = 4 * (next - first) < std::ssize(buffer);
      for (Scan& scan : scans) {
        const bool read_all = !few_sampled || !scan.distinct.overflowed();
        const auto values = std::span(buffer).first(read_all ? block.size() : 0);
        scan.column->read(block.begin, values);
        scan.distinct.add(values);
        for (const auto [row, position] : std::span(first, next)) {
          scan.sampled[position] = read_all ? values[row - block.begin] : scan.column->at(row);
        }
      }
    });
  }

  [[nodiscard]] std::vector<double> sparse_cuts(const Column::Sparse& entries) const {
    DistinctValues distinct(max_bins_);
    distinct.add(entries.values);
    if (entries.values.size() < rows_) distinct.add(std::array{0.0});
    if (!distinct.overflowed()) return distinct.cuts();
    std::vector<Weighted> sample;
    std::size_t zeros = sample_.size();
    double zero_weight = std::accumulate(weights_.begin(), weights_.end(), 0.0);
    for (std::size_t i = 0; i < entries.values.size(); ++i) {
      const auto row = static_cast<std::size_t>(entries.indices[i]);
      const auto member =
          std::ranges::lower_bound(sample_.members(), row, {}, &RowSample::Member::row);
      if (member == sample_.members().end() || member->row != row) continue;
      add(sample, entries.values[i], weights_[member->position]);
      zero_weight -= weights_[member->position];
      --zeros;
    }
    if (zeros > 0) add(sample, 0.0, zero_weight);
    return quantile_cuts(sample, max_bins_);
  }

  std::size_t rows_;
  std::size_t max_bins_;
  RowSample sample_;
  /// Of the sampled rows.
  std::vector<double> weights_;
};

}  // namespace

std::vector<std::vector<double>> find_cuts(const Table& table, std::span<const double> weights,
                                           std::size_t max_bins, const Context& context) {
  const std::span<const Column> columns = table.columns();
  std::vector<std::vector<double>> cuts(columns.size());
  const CutFinder finder(weights, max_bins, context);
  context.run_parts(divide_up(columns.size(), kColumnsTogether), true,
                    [&](std::size_t task, const Context& part) {
                      part.checkpoint();
                      const std::size_t first = task * kColumnsTogether;
                      const std::size_t count = std::min(kColumnsTogether, columns.size() - first);
                      finder.find(columns.subspan(first, count),
                                  std::span(cuts).subspan(first, count), part);
                    });
  return cuts;
}

}  // namespace sturdyboost
