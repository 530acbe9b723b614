#pragma once

#include "engine/automata/playground.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

/// A world through a viewport, sampled pixel by pixel. Panels show it side by side in its several forms.
class WorldFigure final : public Figure {
 public:
  static constexpr int colour = -1;
  static constexpr int allChannels = -2;

  struct View {
    int channel = 0;           ///< Or one of the two above.
    double zoom = 1;           ///< 1 fits the grid to its panel.
    QPointF middle{0.5, 0.5};  ///< As a share of the grid.
    std::optional<QPoint> marked{};
    QString model{};  ///< Its name, for the title.
  };

  WorldFigure(std::shared_ptr<const automata::World> world, const View& view);

  /// Where a point is in the grid, in cells; nothing outside the panels.
  [[nodiscard]] std::optional<QPointF> cellAt(const QRectF& body, QPointF at) const;
  [[nodiscard]] double pixelsPerCell(const QRectF& body) const;
  [[nodiscard]] bool isSlowToDraw() const override { return world_->state.cells() * std::ssize(panels_) > 100'000; }
  [[nodiscard]] std::string csv() const override;
  [[nodiscard]] QString readOut(const QRectF& body, QPointF at) const override;

 private:
  enum class Form : uint8_t { Hard, Soft, Truth };
  struct Panel {
    QString name;
    Form form;
    int channel;
  };

  void paintBody(const Canvas& canvas, const QRectF& body) const override;
  [[nodiscard]] QRectF placeOf(const QRectF& body, int panel) const;
  /// The whole grid, which may reach far outside the panel.
  [[nodiscard]] QRectF gridIn(const QRectF& place) const;
  [[nodiscard]] QRgb colourAt(const Panel& panel, int64_t cell) const;

  std::shared_ptr<const automata::World> world_;
  View view_;
  std::vector<Panel> panels_;
};

}  // namespace kiln::ui
