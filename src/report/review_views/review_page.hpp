#pragma once

#include "report/output/web_server.hpp"
#include "report/review_views/review_desk.hpp"

#include <memory>
#include <string>

namespace sturdyboost {

/// Serves a review to a browser on this machine, until it is destroyed.
///
/// Its address holds a token, which other users and web sites cannot guess. A request must also
/// name a loopback host, against DNS rebinding, and come from no other origin.
class ReviewPage {
 public:
  /// Port 0 is any that is free.
  ReviewPage(Review review, ShownTable table, DeskSettings settings, int port);
  ReviewPage(const ReviewPage&) = delete;
  ReviewPage& operator=(const ReviewPage&) = delete;
  /// Cancels any training, and waits for the other requests that are under way.
  ~ReviewPage();

  [[nodiscard]] std::string address() const;

 private:
  class Site;
  std::shared_ptr<Site> site_;
  std::unique_ptr<WebServer> server_;
};

/// The page of a review whose data came from no file. Its corrected copy holds only the labels.
std::unique_ptr<ReviewPage> frame_page(Review review, DeskSettings settings, int port);

}  // namespace sturdyboost
