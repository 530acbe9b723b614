#pragma once

#include "ui/document/document.h"
#include "ui/gates/model_diagram.h"
#include "ui/plots/figure_view.h"

class QPushButton;
class QSpinBox;

namespace kiln::ui {

/// Edits layers on the diagram: click to select, drag up or down to resize, and sideways to reorder.
class ModelEditor final : public FigureView {
  Q_OBJECT

 public:
  explicit ModelEditor(Document& document);
  static bool edits(const Experiment& experiment);

  [[nodiscard]] const ModelDiagram& diagram() const { return static_cast<const ModelDiagram&>(*figure()); }

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  using LayerChange = std::function<void(std::vector<int>& widths, int index)>;

  /// The first perception layer and the last update layer have fixed widths and places.
  [[nodiscard]] bool isFree(int layer) const;
  [[nodiscard]] bool mayMove(int by) const;
  [[nodiscard]] int selectedWidth() const;
  void editLayer(const QString& name, const LayerChange& change, int gesture = 0);
  void select(int layer);
  void resizeLayer(int width, int gesture = 0);
  void moveLayer(int by, int gesture = 0);
  void addLayer();
  void removeLayer();
  void refresh();

  Document& document_;
  int selected_;
  QSpinBox* width_;
  QPushButton* remove_;
  QPushButton* earlier_;
  QPushButton* later_;
  QPushButton* repair_;
  struct Drag {
    QPointF from;
    int width = 0;
    int gesture = 0;
    std::optional<Qt::Orientation> direction;
  } drag_;
};

}  // namespace kiln::ui
