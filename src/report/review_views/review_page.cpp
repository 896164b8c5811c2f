#include "report/review_views/review_page.hpp"

#include "ingest/text/numbers.hpp"
#include "report/output/csv_writer.hpp"
#include "support/wording.hpp"

#include <sturdyboost/error.hpp>

#include <map>
#include <random>
#include <shared_mutex>

namespace sturdyboost {
namespace {

constexpr int kOk = 200;
constexpr int kBadRequest = 400;
constexpr int kForbidden = 403;
constexpr int kNotFound = 404;
constexpr int kServerError = 500;
constexpr int kUnavailable = 503;

std::string new_token() {
  std::random_device entropy("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy(), entropy(), entropy(), entropy());
}

/// Takes as long for a near miss as for any other.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= text[i] ^ secret[i];
  return difference == 0;
}

/// Any port will do, since a tunnel may bring the page to another.
bool names_loopback(std::string_view host) {
  if (const auto colon = host.rfind(':');
      colon != std::string_view::npos && is_digits(host.substr(colon + 1))) {
    host = host.substr(0, colon);
  }
  return host == kLoopback || host == "localhost" || host == "[::1]";
}

WebResponse plain_reply(int status, std::string text) {
  return {status, "text/plain; charset=utf-8", std::move(text)};
}

WebResponse json_reply(const Json& value) { return {kOk, "application/json", json_text(value)}; }

WebResponse file_reply(std::string bytes) {
  return {kOk, "application/octet-stream", std::move(bytes)};
}

WebResponse static_reply(std::string_view path) {
  static const std::map<std::string_view, std::string_view> types = {
      {"review.html", "text/html"},
      {"style.css", "text/css"},
      {"review.css", "text/css"},
      {"review.js", "text/javascript"},
      {"review_chart.js", "text/javascript"}};
  const auto file = types.find(path.empty() ? "review.html" : path);
  if (file == types.end()) return plain_reply(kNotFound, "there is no such page");
  return {kOk, fmt::format("{}; charset=utf-8", file->second),
          std::string(template_text(file->first))};
}

}  // namespace

class ReviewPage::Site {
 public:
  Site(Review review, ShownTable table, DeskSettings settings)
      : desk_(std::make_unique<ReviewDesk>(std::move(review), std::move(table),
                                           std::move(settings))) {}

  [[nodiscard]] const std::string& root() const { return root_; }

  WebResponse respond(const WebRequest& request) {
    WebResponse response = checked_reply(request);
    response.headers = {
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
         "img-src data:; base-uri 'none'; form-action 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cache-Control", "no-store"}};
    return response;
  }

  void close() {
    desk_->stop();
    const std::unique_lock alone(in_use_);
    desk_.reset();
  }

 private:
  WebResponse checked_reply(const WebRequest& request) {
    const bool is_own_origin = request.origin.empty() || request.origin == "http://" + request.host;
    if (!names_loopback(request.host) || !is_own_origin) {
      return plain_reply(kForbidden, "this page answers only itself, on its own machine");
    }
    if (!starts_with_secret(request.target, root_)) {
      return plain_reply(kForbidden, "open the whole address that the review gave at its start");
    }
    const std::shared_lock shared(in_use_);
    if (!desk_) return plain_reply(kUnavailable, "the review has stopped");
    const std::string_view path = std::string_view(request.target).substr(root_.size());
    try {
      if (request.method != "POST") return static_reply(path.substr(0, path.find('?')));
      return act(path, Json::parse(request.body));
    } catch (const InputError& error) {
      return plain_reply(kBadRequest, error.what());
    } catch (const Json::exception& error) {
      return plain_reply(kBadRequest, error.what());
    } catch (const std::exception& error) {
      return plain_reply(kServerError, error.what());
    }
  }

  WebResponse act(std::string_view action, const Json& request) {
    if (action == "show") return json_reply(desk_->show());
    if (action == "answer") return json_reply(desk_->answer(request));
    if (action == "undo") return json_reply(desk_->undo(request));
    if (action == "answered") return file_reply(desk_->corrected_copy(Corrections::kAnswered));
    if (action == "corrected")
      return file_reply(desk_->corrected_copy(Corrections::kAnsweredAndFlagged));
    if (action == "model") return file_reply(desk_->model_file());
    return plain_reply(kNotFound, "there is no such action");
  }

  std::string root_ = fmt::format("/{}/", new_token());
  std::shared_mutex in_use_;
  /// Null once closed.
  std::unique_ptr<ReviewDesk> desk_;
};

ReviewPage::ReviewPage(Review review, ShownTable table, DeskSettings settings, int port)
    : site_(std::make_shared<Site>(std::move(review), std::move(table), std::move(settings))),
      server_(start_web_server(
          port, [site = site_](const WebRequest& request) { return site->respond(request); })) {}

ReviewPage::~ReviewPage() { site_->close(); }

std::string ReviewPage::address() const {
  return fmt::format("http://{}:{}{}", kLoopback, server_->port(), site_->root());
}

std::unique_ptr<ReviewPage> frame_page(Review review, DeskSettings settings, int port) {
  settings.copy_name = "corrected-labels.csv";
  settings.copy = [given = review.data().labels](const std::vector<const std::string*>& labels) {
    CsvWriter csv;
    csv.text("row").text("label").text("corrected_label").end_row();
    for (std::size_t row = 0; row < labels.size(); ++row) {
      const std::string& label = given.classes[given.codes[row]];
      csv.number(row).text(label).text(labels[row] != nullptr ? *labels[row] : label).end_row();
    }
    return csv.take();
  };
  ShownTable table = shown_frame(review.data());
  return std::make_unique<ReviewPage>(std::move(review), std::move(table), std::move(settings),
                                      port);
}

}  // namespace sturdyboost
