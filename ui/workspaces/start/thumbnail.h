#pragma once

#include <QWidget>

#include "engine/bench/review.h"

namespace kiln::ui {

/// A small picture of an experiment's target or data.
class Thumbnail final : public QWidget {
 public:
  explicit Thumbnail(Review review) : review_(std::move(review)) { setMinimumSize(100, 66); }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Review review_;
};

}  // namespace kiln::ui
