#include "commands/commands.hpp"
#include "report/output/csv_writer.hpp"
#include "report/output/json.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>
#include <sturdyboost/label_noise.hpp>
#include <sturdyboost/synthetic.hpp>

namespace sturdyboost {
namespace {

constexpr const char* kGenerateFooter = R"(Data:
  twonorm        Two Gaussian classes; the best possible error is 2.275%
  long-servedio  21 features whose vote is right, but which defeat convex boosters under noise
  four-point     Long and Servedio's construction; --noise is met exactly, not sampled

Examples:
  sturdyboost generate long-servedio --noise 0.1 -o train.csv
  sturdyboost generate long-servedio --seed 1 -o test.csv)";

void write_csv(const Dataset& data, Output& output) {
  CsvWriter csv(output);
  for (const Column& column : data.features.columns()) csv.text(column.name());
  csv.text(data.labels.name).end_row();
  for (std::size_t row = 0; row < data.rows(); ++row) {
    for (const Column& column : data.features.columns()) csv.number(column.at(row));
    csv.text(data.labels.classes[data.labels.codes[row]]).end_row();
  }
}

class Generate final : public Command {
 public:
  Usage usage() override {
    return {"generate",
            "Write synthetic data whose best classifier is known",
            kGenerateFooter,
            {{"Options",
              {{.names = "KIND",
                .target = &kind_,
                .value_name = "",
                .help = "Which data to write",
                .required = true,
                .choices = {"twonorm", "long-servedio", "four-point"}},
               {"--rows", &rows_, "N", "Rows to write (default 4000)"},
               {"--noise", &noise_, "RATE", "The share of labels to flip (default 0)"},
               {"-o,--output", &output_, "FILE", "Where to write (default: standard output)"},
               {"--features", &features_, "N", "For twonorm: the columns (default 20)"},
               {"--gamma", &gamma_, "X", "For four-point: the small margin (default 0.02)"},
               {"--angle", &angle_, "DEGREES", "For four-point: turn the axes"}}}}};
  }

  void run(Console& console) override {
    if (features_ && kind_ != "twonorm") throw InputError("--features goes only with twonorm");
    if ((gamma_ || angle_) && kind_ != "four-point") {
      throw InputError("--gamma and --angle go only with four-point");
    }
    const bool json = console.options().json;
    if (json && is_standard_stream(output_)) throw InputError("--json needs -o FILE for the data");
    check_outputs({output_}, {});

    const Dataset data = generate(console.options().seed);
    Output output(output_, console);
    write_csv(data, output);
    output.commit();
    if (json) {
      console.print(json_text({{"rows", data.rows()},
                               {"features", data.features.columns().size()},
                               {"output", output_}}));
    } else if (!is_standard_stream(output_)) {
      console.inform(fmt::format("wrote {} to {}", counted(data.rows(), "row"), output_));
    }
  }

 private:
  [[nodiscard]] Dataset generate(std::uint64_t seed) const {
    if (kind_ == "four-point") {
      const FourPointSettings usual;
      return four_point(
          {rows_, noise_, gamma_.value_or(usual.gamma), angle_.value_or(usual.angle)});
    }
    Dataset data = kind_ == "twonorm" ? twonorm(rows_, features_.value_or(kTwoNormFeatures), seed)
                                      : long_servedio(rows_, seed);
    data.labels = flip_labels(data, noise_, {}, seed);
    return data;
  }

  std::string kind_;
  std::string output_;
  std::uint64_t rows_ = 4000;
  double noise_ = 0.0;
  std::optional<std::uint64_t> features_;
  std::optional<double> gamma_;
  std::optional<double> angle_;
};

}  // namespace

std::unique_ptr<Command> generate_command() { return std::make_unique<Generate>(); }

}  // namespace sturdyboost
