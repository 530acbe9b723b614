#pragma once

#include "ui/document/document.h"
#include "ui/plots/figure_view.h"
#include "ui/workspaces/design/stack_diagram.h"

class QDoubleSpinBox;
class QPushButton;

namespace kiln::ui {

/// Edits a network's layers, or a LinOSS model's blocks, on their diagram.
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
  [[nodiscard]] bool isLinoss() const { return document_.experiment().kind == ModelKind::Linoss; }
  void editLayers(const QString& name, const std::function<void(std::vector<network::Layer>&)>& change,
                  int gesture = 0);
  void select(int block);
  void add(network::Layer::Kind kind);
  void changeBlocks(int by);
  void remove();
  void moveLayer(int by, int gesture = 0);
  void setNumber(double number);
  void refresh();

  Document& document_;
  int selected_ = 0;
  int gesture_ = 0;
  QDoubleSpinBox* number_;
  QPushButton* addLayer_;
  QPushButton* addBlock_;
  QPushButton* remove_;
  QPushButton* earlier_;
  QPushButton* later_;
};

}  // namespace kiln::ui
