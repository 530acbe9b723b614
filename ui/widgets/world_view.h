#pragma once

#include "ui/document/play_controller.h"
#include "ui/figures/world_figure.h"
#include "ui/plots/figure_view.h"

namespace kiln::ui {

/// Shows the world in play. The left button uses the tool, the middle one pans, and the wheel zooms.
/// The arrows move the probed cell, Space uses the tool there, and with Shift the arrows pan.
class WorldView final : public FigureView {
  Q_OBJECT

 public:
  /// The first three are the playground's brushes.
  enum class Tool : uint8_t { Paint, Erase, HoldDead, Seed, Pan, Probe };

  explicit WorldView(PlayController& play, const char* id = "world");
  void setTool(Tool tool) { tool_ = tool; }
  /// In cells.
  void setBrushSize(int size) { brushSize_ = size; }
  void setName(const QString& name);
  void showChannel(int channel);
  void fit();
  /// A Life pattern from the clipboard, where the pointer is or else in the middle.
  void paste();

 protected:
  void showEvent(QShowEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] const WorldFigure* shown() const { return static_cast<const WorldFigure*>(figure().get()); }
  /// These are in cells.
  void begin(QPointF cell);
  void stroke(QPointF from, QPointF to);
  void pan(QPointF cells);
  void zoom(double factor, QPointF at);
  void refresh();

  PlayController& play_;
  WorldFigure::View view_;
  Tool tool_ = Tool::Paint;
  int brushSize_ = 1;
  QPointF last_;
};

}  // namespace kiln::ui
