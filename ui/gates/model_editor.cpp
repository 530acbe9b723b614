#include "ui/gates/model_editor.h"

#include <QKeyEvent>
#include <QSpinBox>

#include <cmath>

#include "engine/models/logic_ca/model/fit_layer_widths.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

ModelEditor::ModelEditor(Document& document)
    : FigureView("model", tr("Model"), {}),
      document_(document),
      selected_(countOf(logic_ca::ModelSettings().perceive)),
      width_(named(new QSpinBox, "layerWidth")),
      remove_(named(button(tr("Remove"), this, [this] { removeLayer(); }), "removeLayer")),
      earlier_(named(button("←", this, [this] { moveLayer(-1); }), "moveEarlier")),
      later_(named(button("→", this, [this] { moveLayer(1); }), "moveLater")),
      repair_(named(primary(button(tr("Repair layers"), this,
                                   [this] {
                                     document_.edit(tr("Repair layers"), [](Experiment& experiment) {
                                       fitLayerWidths(experiment.model.as<logic_ca::ModelSettings>());
                                     });
                                   })),
                    "repairLayers")) {
  width_->setKeyboardTracking(false);
  width_->setSuffix(tr(" gates"));
  width_->setAccessibleName(tr("Gates in the selected layer"));
  width_->setFixedWidth(110);
  earlier_->setAccessibleName(tr("Move the layer earlier"));
  later_->setAccessibleName(tr("Move the layer later"));
  for (QPushButton* arrow : {earlier_, later_}) arrow->setToolTip(arrow->accessibleName());
  QLabel* hint = styledLabel("small", tr("Drag a layer to resize or move it."));
  setFooter(row({width_,
                 named(button(tr("Add layer"), this, [this] { addLayer(); }), "addLayer"),
                 remove_,
                 earlier_,
                 later_,
                 {hint, 1},
                 repair_},
                6));
  connect(width_, &QSpinBox::valueChanged, this, [this](int width) { resizeLayer(width); });
  connect(&document, &Document::changed, this, &ModelEditor::refresh);
  connect(&document, &Document::reviewed, this, &ModelEditor::refresh);
  refresh();
}

bool ModelEditor::isFree(int layer) const { return layer > 0 && layer < diagram().layerCount() - 1; }

bool ModelEditor::mayMove(int by) const {
  const int perceiving = countOf(document_.experiment().model.as<logic_ca::ModelSettings>().perceive);
  return isFree(selected_) && isFree(selected_ + by) && (selected_ < perceiving) == (selected_ + by < perceiving);
}

int ModelEditor::selectedWidth() const { return diagram().widthOf(selected_); }

void ModelEditor::editLayer(const QString& name, const LayerChange& change, int gesture) {
  document_.edit(
      name,
      [&, layer = selected_](Experiment& experiment) {
        logic_ca::ModelSettings& model = experiment.model.as<logic_ca::ModelSettings>();
        const int perceiving = countOf(model.perceive);
        if (layer < perceiving)
          change(model.perceive, layer);
        else
          change(model.update, layer - perceiving);
      },
      gesture);
}

void ModelEditor::select(int layer) {
  selected_ = layer;
  refresh();
}

void ModelEditor::resizeLayer(int width, int gesture) {
  if (!isFree(selected_)) return;
  editLayer(
      tr("Resize layer"),
      [&](std::vector<int>& widths, int index) { widths[index] = std::clamp(width, 1, width_->maximum()); }, gesture);
}

void ModelEditor::moveLayer(int by, int gesture) {
  if (!mayMove(by)) return;
  editLayer(
      tr("Move layer"), [&](std::vector<int>& widths, int index) { std::swap(widths[index], widths[index + by]); },
      gesture);
  select(selected_ + by);
}

void ModelEditor::addLayer() {
  editLayer(tr("Add layer"), [](std::vector<int>& widths, int index) {
    if (widths.size() < Field::maxListLength) widths.insert(widths.begin() + index, int{widths[index]});
  });
  if (isFree(selected_ + 1)) select(selected_ + 1);
}

void ModelEditor::removeLayer() {
  if (isFree(selected_))
    editLayer(tr("Remove layer"), [](std::vector<int>& widths, int index) { widths.erase(widths.begin() + index); });
}

bool ModelEditor::edits(const Experiment& experiment) {
  return experiment.model.find<logic_ca::ModelSettings>() != nullptr;
}

void ModelEditor::refresh() {
  Experiment experiment = document_.experiment();
  if (!edits(experiment)) return;
  const logic_ca::ModelSettings& model = experiment.model.as<logic_ca::ModelSettings>();
  const Problems& problems = document_.review().problems;
  selected_ = std::clamp(selected_, 0, countOf(model.perceive) + countOf(model.update) - 1);
  setFigure(std::make_shared<ModelDiagram>(model, problems, selected_));
  const QSignalBlocker blocker(width_);
  width_->setRange(
      1, static_cast<int>(
             findField(describe(experiment), selected_ < countOf(model.perceive) ? "model.perceive" : "model.update")
                 ->high));
  width_->setValue(selectedWidth());
  width_->setEnabled(isFree(selected_));
  remove_->setEnabled(isFree(selected_));
  earlier_->setEnabled(mayMove(-1));
  later_->setEnabled(mayMove(1));
  repair_->setVisible(std::ranges::any_of(problems, [](const Problem& problem) { return problem.item.has_value(); }));
}

void ModelEditor::mousePressEvent(QMouseEvent* event) {
  const std::optional<int> layer = diagram().layerAt(body(), event->position().x());
  drag_ = {};
  if (!layer || event->button() != Qt::LeftButton) return;
  select(*layer);
  drag_ = {event->position(), selectedWidth(), document_.newGesture(), std::nullopt};
}

void ModelEditor::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - drag_.from;
  if (drag_.gesture == 0 || (!drag_.direction && moved.manhattanLength() < 8)) return;
  if (!drag_.direction) drag_.direction = std::abs(moved.x()) > std::abs(moved.y()) ? Qt::Horizontal : Qt::Vertical;
  if (drag_.direction == Qt::Vertical) {
    constexpr double pixelsToDouble = 50;
    const double width = drag_.width * std::exp2(-moved.y() / pixelsToDouble);
    const int grain = width > 32 ? 8 : 1;
    resizeLayer(qRound(std::min(width, 1e6) / grain) * grain, drag_.gesture);
  } else if (const std::optional<int> over = diagram().layerAt(body(), event->position().x())) {
    for (const int by = *over > selected_ ? 1 : -1; selected_ != *over && mayMove(by);) moveLayer(by, drag_.gesture);
  }
}

void ModelEditor::keyPressEvent(QKeyEvent* event) {
  const int sideways = event->key() == Qt::Key_Left ? -1 : event->key() == Qt::Key_Right ? 1 : 0;
  if (sideways != 0 && event->modifiers().testFlag(Qt::ControlModifier))
    moveLayer(sideways);
  else if (sideways != 0)
    select(selected_ + sideways);
  else if (event->key() == Qt::Key_Up)
    resizeLayer(2 * selectedWidth());
  else if (event->key() == Qt::Key_Down)
    resizeLayer(selectedWidth() / 2);
  else if (event->key() == Qt::Key_Insert)
    addLayer();
  else if (event->key() == Qt::Key_Delete)
    removeLayer();
  else
    FigureView::keyPressEvent(event);
}

}  // namespace kiln::ui
