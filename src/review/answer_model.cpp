#include "review/answer_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "review/cholesky.hpp"
#include "review/limited_bfgs.hpp"
#include "support/math.hpp"
#include "support/row_sample.hpp"

namespace sturdyboost {
namespace {

/// A weight's prior. The unknown is its distance from the mean, in deviations.
struct WeightPrior {
  double mean;
  double deviation;

  [[nodiscard]] double at(double distance) const { return mean + deviation * distance; }
};

constexpr WeightPrior kHeldOutPrior{0.8, 0.5};
constexpr WeightPrior kCreditPrior{0.4, 0.4};
constexpr double kBonusDeviation = 1.5;
constexpr double kOffsetDeviation = 0.7;
constexpr std::array kProcessSizes{0.35, 0.7, 1.4, 2.8};

/// Places among the shared weights. Those of the groupings' parts follow.
constexpr std::size_t kHeldOutWeight = 0;
constexpr std::size_t kBonusWeight = 1;
constexpr std::size_t kCreditWeight = 2;
constexpr std::size_t kFirstPartWeight = 3;

constexpr std::size_t kMostAnswersToFit = 20'000;

std::size_t count_shared_weights(const Clues& clues) {
  std::size_t count = kFirstPartWeight;
  for (const Grouping& grouping : clues.groupings) count += grouping.count;
  return count;
}

/// Calls `visit(weight, factor)` for each shared weight that adds to the score of the row's label.
template <class Visit>
void for_each_bonus(const Clues& clues, std::size_t row, const Visit& visit) {
  visit(kBonusWeight, kBonusDeviation);
  visit(kCreditWeight, kCreditPrior.deviation * clues.credit[row]);
  std::size_t first = kFirstPartWeight;
  for (const Grouping& grouping : clues.groupings) {
    visit(first + grouping.parts[row], grouping.spread);
    first += grouping.count;
  }
}

/// Turns a row's held-out log-probabilities into the part of its scores that shared weights give.
void apply_shared(const Clues& clues, std::size_t row, std::span<const double> shared,
                  std::span<double> scores) {
  for (double& score : scores) score *= kHeldOutPrior.at(shared[kHeldOutWeight]);
  // As if a quarter of the labels were flipped at random, but less sure of it.
  double bonus = 0.6 * math::log(3 * static_cast<double>(scores.size() - 1));
  bonus += kCreditPrior.mean * clues.credit[row];
  for_each_bonus(clues, row, [&](std::size_t i, double factor) { bonus += factor * shared[i]; });
  scores[clues.labels[row]] += bonus;
}

void scores_to_chances(std::span<double> scores) {
  const double highest = std::ranges::max(scores);
  double total = 0;
  for (double& score : scores) total += score = math::exp(score - highest);
  for (double& score : scores) score /= total;
}

/// Fewer for many answers or classes, since the evidence costs answers x landmarks^2 x classes.
std::vector<std::size_t> choose_landmarks(const Clues& clues, std::span<const Answer> answers,
                                          std::size_t classes) {
  constexpr double kWork = 3e8;
  constexpr std::size_t kMost = 384;
  constexpr std::size_t kLanes = RowSpace::Landmarks::kLanes;
  const auto rows = static_cast<double>(std::min(answers.size(), kMostAnswersToFit) + 1);
  const auto to_fit =
      static_cast<std::size_t>(std::sqrt(kWork / rows / static_cast<double>(classes)));
  const std::size_t most = std::min({to_fit, clues.kernel.affordable_landmarks(), kMost});
  std::vector<std::size_t> chosen =
      spread_rows(answers.size(), std::max(most / kLanes * kLanes, kLanes));
  for (std::size_t& place : chosen) place = answers[place].row;
  return chosen;
}

Matrix likeness_of(std::span<const std::size_t> rows, const RowKernel::Landmarks& landmarks,
                   std::size_t count) {
  Matrix likeness(rows.size(), count);
  std::vector<float> padded(landmarks.padded_count());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    landmarks.compare(rows[i], padded);
    std::ranges::copy(std::span(padded).first(count), likeness.row(i).begin());
  }
  return likeness;
}

/// The answered rows as the fit sees them.
struct Lessons {
  const Clues* clues;
  std::vector<std::size_t> rows = {};
  std::vector<std::int32_t> truths = {};
  Matrix log_chances = {};
  /// Coordinates in which the process has a standard normal prior.
  Matrix whitened = {};
  /// For each label, its place among those that were answered; else -1.
  std::vector<std::int32_t> label_places = {};
  std::size_t labels_seen = 0;
};

/// The fit for one size of the process. Its unknowns are the shared weights and then, for each
/// class, a weight for each landmark, one for the class, and one for each label.
class SizedFit {
 public:
  SizedFit(const Lessons& lessons, double size)
      : lessons_(lessons),
        shared_(count_shared_weights(*lessons.clues)),
        design_(lessons.rows.size(), lessons.whitened.columns() + 1 + lessons.labels_seen),
        chances_(lessons.log_chances) {
    const std::size_t landmarks = lessons.whitened.columns();
    for (std::size_t i = 0; i < design_.rows(); ++i) {
      add_multiple(size, lessons.whitened.row(i), design_.row(i));
      const std::size_t place = lessons.label_places[lessons.clues->labels[lessons.rows[i]]];
      design_(i, landmarks) = design_(i, landmarks + 1 + place) = kOffsetDeviation;
    }
  }

  [[nodiscard]] std::size_t unknowns() const {
    return shared_ + chances_.columns() * design_.columns();
  }

  /// Moves the unknowns to their most probable values, and returns the log of the evidence.
  double settle(std::vector<double>& point, const Context& context) {
    const auto function = [&](std::span<const double> at, std::span<double> gradient) {
      context.checkpoint();
      return loss(at, gradient);
    };
    minimise_convex(function, point, 0.02);
    std::vector<double> gradient(point.size());
    const double least = loss(point, gradient);
    return -least - complexity();
  }

 private:
  double loss(std::span<const double> point, std::span<double> gradient) {
    const Clues& clues = *lessons_.clues;
    const std::size_t width = design_.columns();
    std::ranges::copy(point, gradient.begin());
    double total = dot_product(point, point) / 2;
    for (std::size_t i = 0; i < design_.rows(); ++i) {
      const std::size_t row = lessons_.rows[i];
      const std::span<double> chances = chances_.row(i);
      std::ranges::copy(lessons_.log_chances.row(i), chances.begin());
      apply_shared(clues, row, point, chances);
      for (std::size_t k = 0; k < chances.size(); ++k)
        chances[k] += dot_product(design_.row(i), point.subspan(shared_ + k * width));
      scores_to_chances(chances);
      total -= math::log(chances[lessons_.truths[i]]);
      for (std::int32_t k = 0; k < std::ssize(chances); ++k) {
        const double excess = chances[k] - (k == lessons_.truths[i] ? 1 : 0);
        add_multiple(excess, design_.row(i), gradient.subspan(shared_ + k * width));
        gradient[kHeldOutWeight] += excess * kHeldOutPrior.deviation * lessons_.log_chances(i, k);
        if (k != clues.labels[row]) continue;
        for_each_bonus(clues, row,
                       [&](std::size_t j, double factor) { gradient[j] += excess * factor; });
      }
    }
    return total;
  }

  /// Half the log-determinant of the curvature, class by class. A softmax has one degree of freedom
  /// fewer than it has classes, and allowing for that makes this exact for two.
  [[nodiscard]] double complexity() const {
    constexpr std::size_t kMostClassesToWeigh = 16;
    const auto classes = static_cast<double>(chances_.columns());
    const std::vector<std::size_t> weighed =
        spread_rows(chances_.columns(), classes > 2 ? kMostClassesToWeigh : 1);
    double sum = 0;
    for (const std::size_t k : weighed) {
      Matrix curvature(design_.columns(), design_.columns());
      for (std::size_t i = 0; i < design_.rows(); ++i) {
        const double bend = chances_(i, k) * (1 - chances_(i, k)) * classes / (classes - 1);
        const std::span<const double> terms = design_.row(i);
        for (std::size_t j = 0; j < terms.size() && bend > 1e-4; ++j) {
          if (terms[j] != 0) add_multiple(bend * terms[j], terms.first(j + 1), curvature.row(j));
        }
      }
      sum += Cholesky(std::move(curvature), 1).log_determinant();
    }
    return sum * (classes - 1) / static_cast<double>(weighed.size());
  }

  const Lessons& lessons_;
  std::size_t shared_;
  Matrix design_;
  /// At the point whose loss was taken last.
  Matrix chances_;
};

Lessons lessons_from(const Clues& clues, std::span<const Answer> answers, std::size_t classes) {
  Lessons lessons{.clues = &clues, .label_places = std::vector<std::int32_t>(classes, -1)};
  for (const std::size_t i : spread_rows(answers.size(), kMostAnswersToFit)) {
    lessons.rows.push_back(answers[i].row);
    lessons.truths.push_back(answers[i].label);
    std::int32_t& place = lessons.label_places[clues.labels[answers[i].row]];
    if (place < 0) place = static_cast<std::int32_t>(lessons.labels_seen++);
  }
  lessons.log_chances = Matrix(lessons.rows.size(), classes);
  for (std::size_t i = 0; i < lessons.rows.size(); ++i)
    clues.log_chances(lessons.rows[i], lessons.log_chances.row(i));
  return lessons;
}

/// The mean of the fits' unknowns by their evidence, with the landmarks' weights times their size.
std::vector<double> averaged_fit(const Lessons& lessons, const Context& context) {
  std::array<std::vector<double>, kProcessSizes.size()> points;
  std::array<double, kProcessSizes.size()> evidence{};
  context.run_parts(points.size(), true, [&](std::size_t i, const Context& part) {
    SizedFit fit(lessons, kProcessSizes[i]);
    points[i].resize(fit.unknowns());
    evidence[i] = fit.settle(points[i], part);
  });
  scores_to_chances(evidence);
  const std::size_t shared = count_shared_weights(*lessons.clues);
  const std::size_t landmarks = lessons.whitened.columns();
  std::vector<double> mean(points[0].size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = shared; j < mean.size(); ++j) {
      if ((j - shared) % (landmarks + 1 + lessons.labels_seen) < landmarks)
        points[i][j] *= kProcessSizes[i];
    }
    add_multiple(evidence[i], points[i], mean);
  }
  return mean;
}

}  // namespace

AnswerModel::AnswerModel(const Clues& clues, std::span<const Answer> answers, std::size_t classes,
                         const Context& context)
    : clues_(&clues),
      landmark_rows_(choose_landmarks(clues, answers, classes)),
      landmarks_(clues.kernel, landmark_rows_, context),
      shared_(count_shared_weights(clues)),
      offsets_(classes, classes),
      pulls_(classes * landmarks_.padded_count()) {
  if (answers.empty()) return;
  // Well above the rounding of a kernel in single precision.
  constexpr double kJitter = 1e-3;
  const std::size_t count = landmark_rows_.size();
  const Cholesky factor(likeness_of(landmark_rows_, landmarks_, count), kJitter);
  Lessons lessons = lessons_from(clues, answers, classes);
  lessons.whitened = likeness_of(lessons.rows, landmarks_, count);
  for (std::size_t i = 0; i < lessons.rows.size(); ++i) factor.solve_lower(lessons.whitened.row(i));

  std::vector<double> point = averaged_fit(lessons, context);
  std::copy_n(point.begin(), shared_.size(), shared_.begin());
  const std::size_t width = count + 1 + lessons.labels_seen;
  for (std::size_t k = 0; k < classes; ++k) {
    const std::span<double> own = std::span(point).subspan(shared_.size() + k * width, width);
    factor.solve_upper(own.first(count));
    std::ranges::copy(own.first(count), &pulls_[k * landmarks_.padded_count()]);
    for (std::size_t label = 0; label < classes; ++label) {
      const std::int32_t place = lessons.label_places[label];
      offsets_(label, k) =
          kOffsetDeviation * (own[count] + (place < 0 ? 0 : own[count + 1 + place]));
    }
  }
}

void AnswerModel::predict(std::size_t row, std::span<double> chances,
                          std::vector<float>& scratch) const {
  clues_->log_chances(row, chances);
  apply_shared(*clues_, row, shared_, chances);
  scratch.resize(landmarks_.padded_count());
  landmarks_.compare(row, scratch);
  simd::vectorised([&](auto /*target*/) {
    const float* pulls = pulls_.data();
    for (std::size_t k = 0; k < chances.size(); ++k) {
      simd::Floats sums{};
      for (std::size_t i = 0; i < scratch.size(); i += 8, pulls += 8)
        sums += simd::load<simd::Floats>(&scratch[i]) * simd::load<simd::Floats>(pulls);
      chances[k] += offsets_(clues_->labels[row], k);
      for (std::size_t lane = 0; lane < 8; ++lane) chances[k] += sums[lane];
    }
  });
  scores_to_chances(chances);
}

}  // namespace sturdyboost
