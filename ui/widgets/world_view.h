#pragma once

#include "ui/document/play_controller.h"
#include "ui/figures/world_figure.h"
#include "ui/plots/figure_view.h"

namespace kiln::ui {

/// Shows the world in play. The left button uses the tool, the middle one pans, and the wheel zooms.
class WorldView final : public FigureView {
  Q_OBJECT

 public:
  /// The first three are the playground's brushes.
  enum class Tool : uint8_t { Paint, Erase, HoldDead, Pan, Probe };

  explicit WorldView(PlayController& play, const char* id = "world");
  void setTool(Tool tool) { tool_ = tool; }
  void showChannel(int channel);
  void fit();
  void paste();

 protected:
  void showEvent(QShowEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] const WorldFigure* shown() const { return static_cast<const WorldFigure*>(figure().get()); }
  void stroke(QPointF from, QPointF to);
  void pan(QPointF cells);
  void zoom(double factor, QPointF at);
  void refresh();

  PlayController& play_;
  WorldFigure::View view_;
  Tool tool_ = Tool::Paint;
  QPointF last_;
};

}  // namespace kiln::ui
