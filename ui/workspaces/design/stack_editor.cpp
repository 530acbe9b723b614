#include "ui/workspaces/design/stack_editor.h"

#include <QDoubleSpinBox>
#include <QMenu>
#include <QMouseEvent>
#include <QPushButton>

#include <algorithm>

#include "engine/base/numbers.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

using network::Layer;
using Layers = std::vector<Layer>;

StackEditor::StackEditor(Document& document)
    : FigureView("stack", tr("Model"), {}),
      document_(document),
      number_(named(new QDoubleSpinBox, "stackNumber")),
      addLayer_(new QPushButton(tr("Add layer"))),
      addBlock_(named(button(tr("Add block"), this, [this] { changeBlocks(1); }), "addBlock")),
      remove_(named(button(tr("Remove"), this, [this] { remove(); }), "stackRemove")),
      earlier_(named(button("←", this, [this] { moveLayer(-1); }), "stackEarlier")),
      later_(button("→", this, [this] { moveLayer(1); })) {
  setFocusPolicy(Qt::StrongFocus);
  number_->setKeyboardTracking(false);
  number_->setFixedWidth(170);
  number_->setAccessibleName(tr("The selected layer's size"));
  earlier_->setAccessibleName(tr("Move the layer earlier"));
  later_->setAccessibleName(tr("Move the layer later"));
  auto* kinds = new QMenu(this);
  for (const Layer::Form& form : Layer::forms()) {
    const auto kind = static_cast<Layer::Kind>(&form - Layer::forms().data());
    named(kinds->addAction(form.label, this, [this, kind] { add(kind); }), QString("add.") + form.word);
  }
  addLayer_->setMenu(kinds);
  setFooter(row({number_, addLayer_, addBlock_, remove_, earlier_, later_, stretch}, 6));
  connect(number_, &QDoubleSpinBox::valueChanged, this, &StackEditor::setNumber);
  connect(&document, &Document::changed, this, &StackEditor::refresh);
  connect(&document, &Document::reviewed, this, &StackEditor::refresh);
  refresh();
}

void StackEditor::editLayers(const QString& name, const std::function<void(Layers&)>& change, int gesture) {
  std::optional<Layers> layers = layersOf(document_.experiment());
  if (!layers) return;
  change(*layers);
  document_.edit(
      name, [text = toString(*layers)](Experiment& experiment) { experiment.network.layers = text; }, gesture);
}

void StackEditor::select(int block) {
  selected_ = block;
  refresh();
}

void StackEditor::add(Layer::Kind kind) {
  editLayers(tr("Add layer"), [&](Layers& layers) {
    selected_ = kind == Layer::Kind::GroupSum ? countOf(layers) : std::min(selected_ + 1, countOf(layers));
    layers.insert(layers.begin() + selected_, {kind, Layer{kind}.form().usual});
  });
}

void StackEditor::changeBlocks(int by) {
  document_.setText("model.blocks", std::to_string(document_.experiment().linoss.blocks + by));
}

void StackEditor::remove() {
  if (!remove_->isEnabled()) return;
  if (isLinoss())
    changeBlocks(-1);
  else
    editLayers(tr("Remove layer"), [this](Layers& layers) { layers.erase(layers.begin() + selected_); });
}

void StackEditor::moveLayer(int by, int gesture) {
  if (!(by < 0 ? earlier_ : later_)->isEnabled()) return;
  editLayers(tr("Move layer"), [&](Layers& layers) { std::swap(layers[selected_], layers[selected_ + by]); }, gesture);
  select(selected_ + by);
}

void StackEditor::setNumber(double number) {
  if (isLinoss())
    document_.setText(selected_ == 0 ? "model.hidden" : "model.oscillators", std::to_string(qRound(number)));
  else
    editLayers(tr("Resize layer"), [&](Layers& layers) { layers[selected_].number = number; });
}

void StackEditor::refresh() {
  Experiment experiment = document_.experiment();
  const std::optional<Layers> layers = layersOf(experiment);
  const int count = isLinoss() ? experiment.linoss.blocks + 1 : layers ? countOf(*layers) : 0;
  selected_ = std::clamp(selected_, 0, std::max(0, count - 1));
  setFigure(std::make_shared<StackDiagram>(experiment, document_.review(), count > 0 ? selected_ : -2));

  Layer::Form form{"", ""};
  double value = 0;
  if (isLinoss()) {
    const Fields fields = describe(experiment);
    const Field& field = *findField(fields, selected_ == 0 ? "model.hidden" : "model.oscillators");
    form = {"", "", selected_ == 0 ? "width" : "oscillators", 0, field.low, field.high, true};
    value = static_cast<double>(std::get<int64_t>(field.get()));
  } else if (layers && count > 0) {
    form = layers->at(selected_).form();
    value = layers->at(selected_).number;
  }
  const QSignalBlocker blocker(number_);
  number_->setEnabled(form.number != nullptr);
  number_->setSpecialValueText(form.number ? "" : "–");
  number_->setPrefix(form.number ? QString(form.number) + " " : "");
  number_->setDecimals(form.whole ? 0 : 2);
  number_->setSingleStep(form.high < 1 ? 0.05 : 1);
  number_->setRange(form.low, form.high);
  number_->setValue(value);
  for (QPushButton* control : {addLayer_, earlier_, later_}) control->setVisible(!isLinoss());
  addBlock_->setVisible(isLinoss());
  addLayer_->setEnabled(layers.has_value());
  remove_->setEnabled(isLinoss() ? selected_ > 0 && count > 2 : count > 0);
  earlier_->setEnabled(!isLinoss() && selected_ > 0);
  later_->setEnabled(!isLinoss() && selected_ + 1 < count);
}

void StackEditor::mousePressEvent(QMouseEvent* event) {
  const std::optional<int> block = diagram().blockAt(body(), event->position().x());
  gesture_ = block && event->button() == Qt::LeftButton ? document_.newGesture() : 0;
  if (block) select(*block);
}

void StackEditor::mouseMoveEvent(QMouseEvent* event) {
  const std::optional<int> over = diagram().blockAt(body(), event->position().x());
  if (gesture_ != 0 && over && *over != selected_) moveLayer(*over > selected_ ? 1 : -1, gesture_);
}

void StackEditor::keyPressEvent(QKeyEvent* event) {
  const int sideways = event->key() == Qt::Key_Left ? -1 : event->key() == Qt::Key_Right ? 1 : 0;
  if (sideways != 0 && event->modifiers().testFlag(Qt::ControlModifier))
    moveLayer(sideways);
  else if (sideways != 0)
    select(selected_ + sideways);
  else if (event->key() == Qt::Key_Delete)
    remove();
  else
    FigureView::keyPressEvent(event);
}

}  // namespace kiln::ui
