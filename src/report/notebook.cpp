#include "report/notebook.hpp"

#include "report/model_summary.hpp"
#include "report/output/page.hpp"
#include "support/wording.hpp"

#include <algorithm>

namespace sturdyboost {

std::string notebook_view(const std::string& page) {
  return render_page("notebook_frame.html", {{"page", page}});
}

std::string notebook_view(const Model& model) {
  constexpr std::size_t kMostFeatures = 15;
  const std::vector<double>& importances = model.importances();
  const double greatest = std::max(std::ranges::max(importances), 1e-9);
  Json features = Json::array();
  for (const std::size_t i : most_important_features(model, kMostFeatures)) {
    features.push_back({{"name", shortened(model.features()[i].name, 40)},
                        {"kind", kind_name(model.features()[i])},
                        {"importance", importances[i]},
                        {"length", importances[i] / greatest}});
  }
  return render_page("notebook_model.html", {{"facts", summary_rows(model)},
                                             {"notes", model.summary().notes},
                                             {"features", features},
                                             {"others", importances.size() - features.size()}});
}

}  // namespace sturdyboost
