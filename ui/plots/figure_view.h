#pragma once

#include <QWidget>

#include "ui/plots/chart_renderer.h"

namespace kiln::ui {

/// Shows a figure on a card, reads out values under the pointer, and offers it for export.
class FigureView : public QWidget {
  Q_OBJECT

 public:
  /// Without a figure, it shows its name and a hint at how to fill it.
  FigureView(const char* id, const QString& name, QString hint);
  void setHint(QString hint) { hint_ = std::move(hint); }

  void setFigure(FigurePtr figure);
  [[nodiscard]] const FigurePtr& figure() const { return figure_; }
  [[nodiscard]] QRectF body() const;
  /// Puts controls along the bottom of the card.
  void setFooter(QLayout* controls);
  /// Or else beside its title.
  void setHeader(QLayout* controls);
  void openExportDialog();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  [[nodiscard]] QRectF box() const;
  void redraw();

  QString hint_;
  FigurePtr figure_;
  QLayout* footer_ = nullptr;
  ChartRenderer charts_;
  QPixmap drawn_;
  bool drawnDark_ = false;
  bool stale_ = true;
};

}  // namespace kiln::ui
