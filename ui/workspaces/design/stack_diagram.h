#pragma once

#include "engine/bench/review.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// A model as blocks from its inputs to its outputs. Those between can be selected.
class StackDiagram final : public Figure {
 public:
  StackDiagram(Stack stack, const Problems& problems, int selected);

  /// Counted from the first block after the inputs.
  [[nodiscard]] QRectF placeOf(const QRectF& body, int block) const;
  [[nodiscard]] std::optional<int> blockAt(const QRectF& body, double x) const;
  [[nodiscard]] std::string csv() const override;

 private:
  void paintBody(const Canvas& canvas, const QRectF& body) const override;

  std::vector<Stack::Block> blocks_;
  std::set<int> faulty_;
  int selected_;
};

}  // namespace kiln::ui
