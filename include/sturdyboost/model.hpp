#pragma once

#include <sturdyboost/feature.hpp>
#include <sturdyboost/matrix.hpp>
#include <sturdyboost/options.hpp>
#include <sturdyboost/runtime.hpp>
#include <sturdyboost/table.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sturdyboost {

/// Why training ended.
enum class Status : std::uint8_t {
  kMaxRounds,     ///< every round asked for was run
  kFinished,      ///< the method's own goal was reached
  kPerfect,       ///< a tree made no training error, and nor does the model
  kNoEdge,        ///< no tree was better than chance
  kEarlyStopped,  ///< held-out loss stopped improving
  kStalled,       ///< the method could not reach its goal
};
std::string_view to_string(Status status);

struct TrainingSummary {
  std::string method;
  /// Every option in force, including those chosen from the data.
  Options options;
  std::uint64_t seed = 0;
  std::size_t rows = 0;
  Status status = Status::kMaxRounds;
  /// Sentences that the user should read. Front ends show them all.
  std::vector<std::string> notes;
  /// Named results such as "time" (RobustBoost's clock) or "rows_removed".
  std::map<std::string, double> figures;
  /// For methods whose trees vote: each round's coefficient, and its weighted training error.
  std::vector<double> round_weights;
  std::vector<double> round_errors;
};

/// A word of a text, and what it says of the class.
struct WordEffect {
  /// Where it lies in the text, in bytes.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// For each class, what it adds to the log-odds that the words alone give.
  std::vector<double> effects;
};

struct ModelData;
class Stages;

/// An immutable fitted classifier. Copies are cheap, and any number of threads may share one.
///
/// Results have one row for each row of the table, and classes in the order of `classes()`.
class Model {
 public:
  explicit Model(std::shared_ptr<const ModelData> data);

  /// These two take either form of the model file, in any released version.
  static Model load(const std::filesystem::path& path);
  static Model from_bytes(std::string_view bytes);
  static Model from_json(std::string_view text);
  /// Writes `file_contents(path)`. The file appears whole or not at all.
  void save(const std::filesystem::path& path) const;
  [[nodiscard]] std::string to_json() const;
  /// The compact form, which loads several times as fast and has a checksum.
  [[nodiscard]] std::string to_bytes() const;
  /// JSON for a name that ends in ".json" and for standard output; otherwise the compact form.
  [[nodiscard]] std::string file_contents(const std::filesystem::path& path) const;

  /// Rows by classes; each row sums to 1.
  [[nodiscard]] Matrix probabilities(const Table& table, const Runtime& runtime = {}) const;
  /// `most_probable` of the probabilities.
  [[nodiscard]] std::vector<std::int32_t> predict(const Table& table,
                                                  const Runtime& runtime = {}) const;
  /// Raw scores: one column for two classes (positive favours the second), else one a class.
  [[nodiscard]] Matrix scores(const Table& table, const Runtime& runtime = {}) const;
  /// How far the given label's score leads the best other: negative for a misclassified row.
  /// Where trees vote, it is divided by the total vote and so lies in [-1, 1].
  [[nodiscard]] std::vector<double> margins(const Table& table, const Labels& labels,
                                            const Runtime& runtime = {}) const;
  /// Exact Shapley values. For each column of `scores`, a row holds each feature's contribution and
  /// then the baseline, which together sum to that score.
  [[nodiscard]] Matrix explain(const Table& table, const Runtime& runtime = {}) const;
  /// The words of a value of the text feature at that position, in order.
  [[nodiscard]] std::vector<WordEffect> explain_words(std::size_t feature,
                                                      std::string_view text) const;
  /// Predictions after each round.
  [[nodiscard]] Stages stages(const Table& table, const Runtime& runtime = {}) const;

  /// The model for rows in which each class counts as many times as its weight says.
  [[nodiscard]] Model with_class_weights(std::span<const double> weights) const;

  [[nodiscard]] const std::vector<Feature>& features() const;
  /// Whether the training table was positional, so that the features' names are made up.
  [[nodiscard]] bool is_positional() const;
  [[nodiscard]] const std::vector<std::string>& classes() const;
  [[nodiscard]] LabelType label_type() const;
  [[nodiscard]] const std::string& label_name() const;
  [[nodiscard]] std::size_t rounds() const;
  [[nodiscard]] std::size_t trees() const;
  /// Each feature's share of the total split gain; all 0 if there are no splits.
  [[nodiscard]] const std::vector<double>& importances() const;
  [[nodiscard]] const TrainingSummary& summary() const;
  /// Row: true class; column: given label. Empty unless the method estimates it.
  [[nodiscard]] const Matrix& noise_matrix() const;

  /// For the library's own use.
  [[nodiscard]] const ModelData& data() const { return *data_; }

 private:
  std::shared_ptr<const ModelData> data_;
};

/// Steps through a model's rounds on one table: `while (stages.next()) use(stages.scores());`
class Stages {
 public:
  /// Adds the next `rounds` rounds, or as many as are left. False if none was.
  bool next(std::size_t rounds = 1);
  [[nodiscard]] Matrix scores() const;
  [[nodiscard]] Matrix probabilities() const;

 private:
  friend class Model;
  struct State;
  explicit Stages(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

/// The column of each row's greatest value; a tie goes to the first.
std::vector<std::int32_t> most_probable(const Matrix& probabilities);

}  // namespace sturdyboost
