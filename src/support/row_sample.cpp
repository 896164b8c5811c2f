#include "support/row_sample.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>
#include <utility>

#include "support/random.hpp"

namespace sturdyboost {

RowPlaces::RowPlaces(const Context& context, std::size_t rows) {
  const Team* const team = context.team();
  if (team == nullptr) {
    total_ = rows;
    runs_.push_back({0, 0, rows});
    return;
  }
  std::size_t local = 0;
  for (std::size_t partition = 0; partition < team->partition_rows.size(); ++partition) {
    const std::size_t count = team->partition_rows[partition];
    if (count > 0 && std::ranges::binary_search(team->own_partitions, partition)) {
      runs_.push_back({local, total_, count});
      local += count;
    }
    total_ += count;
  }
}

std::shared_ptr<const Team> team_of_rows(const Context& context, std::size_t rows,
                                         const std::optional<std::vector<std::size_t>>& kept) {
  if (context.team() == nullptr) return nullptr;
  auto team = std::make_shared<Team>(*context.team());
  const auto kept_before = [&](std::size_t row) {
    return kept ? std::ranges::lower_bound(*kept, row) - kept->begin()
                : static_cast<std::int64_t>(row);
  };
  std::vector<std::int64_t> counts(team->partition_rows.size());
  std::size_t end = 0;
  for (const std::size_t partition : team->own_partitions) {
    const std::size_t begin = std::exchange(end, end + team->partition_rows.at(partition));
    counts[partition] = kept_before(end) - kept_before(begin);
  }
  if (end != rows) throw InputError("a worker's rows are not those of its partitions");
  context.sum_over_team(counts);
  team->partition_rows.assign(counts.begin(), counts.end());
  return team;
}

std::vector<std::size_t> spread_rows(std::size_t rows, std::size_t most) {
  std::vector<std::size_t> sample(std::min(rows, most));
  for (std::size_t i = 0; i < sample.size(); ++i) {
    // One row from each stretch, at a scattered place so that periodic data is sampled fairly.
    const std::size_t begin = rows * i / sample.size();
    sample[i] = begin + mix(0, i) % (rows * (i + 1) / sample.size() - begin);
  }
  return sample;
}

RowSample RowSample::among(const Context& context, std::size_t rows,
                           const std::vector<std::size_t>& eligible, std::size_t most) {
  RowSample sample(context.with_team(team_of_rows(context, rows, eligible)), eligible.size(), most);
  for (Member& member : sample.members_) member.row = eligible[member.row];
  return sample;
}

RowSample::RowSample(Context context, std::size_t rows, std::size_t most)
    : context_(std::move(context)) {
  const RowPlaces places(context_, rows);
  const std::vector<std::size_t> chosen = spread_rows(places.total(), most);
  size_ = chosen.size();
  everything_ = size_ == places.total();
  for (const RowPlaces::Run& run : places.runs()) {
    auto position =
        static_cast<std::size_t>(std::ranges::lower_bound(chosen, run.global) - chosen.begin());
    for (; position < size_ && chosen[position] < run.global + run.count; ++position) {
      members_.push_back({run.local + chosen[position] - run.global, position});
    }
  }
}

}  // namespace sturdyboost
