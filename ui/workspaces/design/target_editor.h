#pragma once

#include "ui/document/document.h"
#include "ui/figures/grid_figure.h"
#include "ui/plots/figure_view.h"

class QAbstractButton;
class QButtonGroup;

namespace kiln::ui {

/// Shows the task's start and target. The target can be painted, by mouse or keyboard; for a Life-like rule, its births
/// and survivals are switched instead, and for examples their files are chosen.
class TargetEditor final : public FigureView {
  Q_OBJECT

 public:
  static constexpr size_t targetPanel = 1;

  explicit TargetEditor(Document& document);

  /// Null while the target cannot be made.
  [[nodiscard]] const GridFigure* grids() const { return static_cast<const GridFigure*>(figure().get()); }

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  QWidget* makePaintTools();
  QWidget* makeRuleTools();
  QWidget* makeExampleTools();
  [[nodiscard]] int channels() const;
  [[nodiscard]] bool hasOwnColours(const Array& target) const;
  [[nodiscard]] QRect cells() const;
  [[nodiscard]] bool isPaintable() const;
  void beginStroke(QPoint cell);
  void paintTo(QPoint cell);
  void commitPainting(const QString& name, Array target, int gesture);
  void changeRule();
  void showTarget(const Array& target);
  void refresh();

  Document& document_;
  QButtonGroup* inks_;  // By the bits of red, green and blue.
  QButtonGroup* rule_;  // Births, then survivals.
  QWidget* paintTools_;
  QWidget* ruleTools_;
  QWidget* exampleTools_;
  QPoint cursor_;
  bool cursorShown_ = false;
  int gesture_ = 0;
  int strokeInk_ = 0;
};

}  // namespace kiln::ui
