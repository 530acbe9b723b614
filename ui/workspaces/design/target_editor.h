#pragma once

#include "ui/document/document.h"
#include "ui/figures/grid_figure.h"
#include "ui/plots/figure_view.h"

class QButtonGroup;

namespace kiln::ui {

class PaintTools;

/// Shows the task's target, beside its original picture or its start. The target can be painted, by mouse or keyboard;
/// for a Life-like rule, its births and survivals are switched instead, and for examples their files are chosen.
class TargetEditor final : public FigureView {
  Q_OBJECT

 public:
  explicit TargetEditor(Document& document);

  /// Null while the target cannot be made.
  [[nodiscard]] const GridFigure* grids() const { return static_cast<const GridFigure*>(figure().get()); }

  [[nodiscard]] size_t targetPanel() const { return grids()->panels().size() - 1; }

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  QWidget* makePictureButtons();
  QWidget* makeRuleTools();
  QWidget* makeExampleTools();
  [[nodiscard]] int channels() const;
  [[nodiscard]] bool hasOwnColours(const Array& target) const;
  [[nodiscard]] QRect cells() const;
  [[nodiscard]] bool isPaintable() const;
  void beginStroke(QPoint cell);
  [[nodiscard]] const Array& target() const { return grids()->panels().back().cells; }
  void commitPainting(const QString& name, Array target, int gesture);
  void changeRule();
  void showTarget(const Array& target);
  void refresh();

  Document& document_;
  QButtonGroup* rule_;  // Births, then survivals.
  PaintTools* paintTools_;
  QWidget* pictureButtons_;
  QWidget* ruleTools_;
  QWidget* exampleTools_;
  QPoint cursor_;
  bool cursorShown_ = false;
  int gesture_ = 0;
};

}  // namespace kiln::ui
