#include "commands/knowledge.hpp"

#include "ingest/row_reader.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <algorithm>

namespace sturdyboost {
namespace {

Matrix read_noise_matrix(const std::string& path, const std::vector<std::string>& classes,
                         Console& console) {
  Expectation expected{.classes = classes};
  for (const std::string& name : classes) expected.features.push_back({name});
  ReadRequest wanted{.expected = expected};
  wanted.roles.label = "true_class";
  // Classes may be numbers, which would make a header look like data.
  const Dataset rows = RowReader(path, wanted, {.header = true}, console).all().data;

  const std::vector<std::int32_t> true_classes = rows.labels.codes_in(classes);
  Matrix matrix(classes.size(), classes.size());
  for (std::size_t truth = 0; truth < classes.size(); ++truth) {
    if (std::ranges::count(true_classes, truth) != 1) {
      throw InputError(fmt::format("{}: there must be one row whose true_class is {}", path,
                                   in_quotes(classes[truth])));
    }
    const std::size_t row = std::ranges::find(true_classes, truth) - true_classes.begin();
    for (std::size_t given = 0; given < classes.size(); ++given) {
      matrix(truth, given) = rows.features.columns()[given].at(row);
    }
  }
  return matrix;
}

}  // namespace

ArgumentGroup KnowledgeOptions::arguments(ColumnRoles& roles) {
  return {
      "What you know (all optional)",
      {{"--noise-rate", &knowledge_.rate, "SHARE", "The share of labels that are wrong, as in 0.1"},
       {"--noise-matrix", &matrix_path_, "FILE",
        "How each class gets labelled: a CSV of true_class and a column for each class"},
       {"--trusted-class", &knowledge_.trusted_classes, "CLASS",
        "A label that is right wherever it is given"},
       {"--verified", &roles.verified, "COL",
        "Yes, true or 1 where the label is known to be right"},
       {"--group", &roles.group, "COL", "Rows that belong together, such as one patient's"},
       {"--time", &roles.time, "COL", "The rows' order in time, as dates or numbers"},
       {"--source", &roles.sources, "COL",
        "Who gave each label, where or when: checked for errors, but not learnt from"}}};
}

NoiseKnowledge KnowledgeOptions::values(const std::vector<std::string>& classes,
                                        Console& console) const {
  NoiseKnowledge knowledge = knowledge_;
  if (!matrix_path_.empty()) knowledge.matrix = read_noise_matrix(matrix_path_, classes, console);
  return knowledge;
}

}  // namespace sturdyboost
