#pragma once

#include "engine/bench/review.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// A LinOSS model or a network as blocks from its inputs to its outputs. Those between can be selected.
class StackDiagram final : public Figure {
 public:
  StackDiagram(const Experiment& experiment, const Review& review, int selected);

  /// Counted from the first block after the inputs.
  [[nodiscard]] QRectF placeOf(const QRectF& body, int block) const;
  [[nodiscard]] std::optional<int> blockAt(const QRectF& body, double x) const;
  [[nodiscard]] std::string csv() const override;

 private:
  struct Block {
    QString name;
    QString detail;
    int64_t width;
    std::optional<Hue> hue;
    bool faulty = false;
  };

  void addLayers(const Experiment& experiment, const Review& review);
  void paintBody(const Canvas& canvas, const QRectF& body) const override;

  std::vector<Block> blocks_;
  int selected_;
};

/// None if the text cannot be read.
std::optional<std::vector<network::Layer>> layersOf(const Experiment& experiment);

}  // namespace kiln::ui
