#pragma once

#include "engine/models/logic_ca/model/settings.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// The model as blocks from left to right: the state, the perception layers, the update layers and the next state.
/// Layers are numbered through both kinds.
class ModelDiagram final : public Figure {
 public:
  ModelDiagram(logic_ca::ModelSettings model, Problems problems, std::optional<int> selected);

  [[nodiscard]] int layerCount() const { return static_cast<int>(model_.perceive.size() + model_.update.size()); }
  [[nodiscard]] int widthOf(int layer) const;
  /// The whole column of a layer.
  [[nodiscard]] QRectF columnOf(const QRectF& body, int layer) const;
  [[nodiscard]] std::optional<int> layerAt(const QRectF& body, double x) const;
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;

 private:
  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  void paintLayers(const Canvas& canvas, const QRectF& body) const;
  [[nodiscard]] bool perceives(int layer) const { return layer < std::ssize(model_.perceive); }

  [[nodiscard]] int64_t inputsOf(int layer) const;
  [[nodiscard]] QString nameOf(int layer) const;
  [[nodiscard]] const Problem* problemOf(int layer) const;
  [[nodiscard]] QRectF blockIn(const QRectF& column, int64_t width) const;

  logic_ca::ModelSettings model_;
  Problems problems_;
  std::optional<int> selected_;
};

}  // namespace kiln::ui
