#pragma once

#include "ui/document/document.h"
#include "ui/plots/figure_view.h"
#include "ui/workspaces/design/stack_diagram.h"

class QDoubleSpinBox;
class QPushButton;

namespace kiln::ui {

/// Edits a model that is a row of blocks, on its diagram.
class StackEditor final : public FigureView {
  Q_OBJECT

 public:
  explicit StackEditor(Document& document);
  [[nodiscard]] const StackDiagram& diagram() const { return static_cast<const StackDiagram&>(*figure()); }

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void apply(const QString& name, const StackEdit& edit, int gesture = 0);
  void select(int block);
  void add(int addition);
  void offer(const std::vector<Stack::Addition>& additions);
  void remove();
  void moveLayer(int by, int gesture = 0);
  void setNumber(double number);
  void refresh();

  Document& document_;
  int selected_ = 0;
  int gesture_ = 0;
  QDoubleSpinBox* number_;
  QPushButton* addLayer_;
  QPushButton* addBlock_;  // In place of the menu, if there is only one thing to add.
  QPushButton* remove_;
  QPushButton* earlier_;
  QPushButton* later_;
};

}  // namespace kiln::ui
