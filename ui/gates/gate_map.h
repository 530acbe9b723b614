#pragma once

#include "engine/gates/gate_probes.h"
#include "ui/gates/gate_names.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// Operations of one family, such as those like AND, share a colour.
QColor operationColour(int operation, const Colours& colours);

/// Every gate, with a row for each layer.
class GateMap final : public Figure {
 public:
  enum class Mode : uint8_t { Operation, Confidence, Gradient };

  /// Without gradients, that mode shows none.
  GateMap(std::shared_ptr<const GateProbe> gates, Mode mode = Mode::Operation,
          std::shared_ptr<const GradientProbe> gradients = nullptr, std::optional<int> selected = std::nullopt);

  [[nodiscard]] QRectF placeOf(const QRectF& body, int gate) const;
  [[nodiscard]] std::optional<int> gateAt(const QRectF& body, QPointF at) const;
  [[nodiscard]] bool isSlowToDraw() const override { return gates_->gates() > 4000; }
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;

 private:
  [[nodiscard]] std::vector<Key> legend(const Colours& colours) const override;
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  [[nodiscard]] QRectF rowOf(const QRectF& body, size_t layer) const;
  [[nodiscard]] QColor colourOfGate(int gate, const Colours& colours) const;

  std::shared_ptr<const GateProbe> gates_;
  std::shared_ptr<const GradientProbe> gradients_;
  Mode mode_;
  std::optional<int> selected_;
  std::vector<GateGraph::Layer> layers_;
  double topDecade_ = 0;
};

}  // namespace kiln::ui
