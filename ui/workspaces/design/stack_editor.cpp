#include "ui/workspaces/design/stack_editor.h"

#include <QDoubleSpinBox>
#include <QMenu>
#include <QMouseEvent>
#include <QPushButton>

#include <algorithm>

#include "engine/base/numbers.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

using Edit = StackEdit::Kind;

StackEditor::StackEditor(Document& document)
    : FigureView("stack", tr("Model"), {}),
      document_(document),
      number_(named(new QDoubleSpinBox, "stackNumber")),
      addLayer_(new QPushButton(tr("Add layer"))),
      addBlock_(named(button(tr("Add block"), this, [this] { add(0); }), "addBlock")),
      remove_(named(button(tr("Remove"), this, [this] { remove(); }), "stackRemove")),
      earlier_(named(button("←", this, [this] { moveLayer(-1); }), "stackEarlier")),
      later_(button("→", this, [this] { moveLayer(1); })) {
  number_->setKeyboardTracking(false);
  number_->setFixedWidth(170);
  number_->setAccessibleName(tr("The selected layer's size"));
  earlier_->setAccessibleName(tr("Move the layer earlier"));
  later_->setAccessibleName(tr("Move the layer later"));
  addLayer_->setMenu(new QMenu(this));
  setFooter(row({number_, addLayer_, addBlock_, remove_, earlier_, later_, stretch}, 6));
  connect(number_, &QDoubleSpinBox::valueChanged, this, &StackEditor::setNumber);
  connect(&document, &Document::changed, this, &StackEditor::refresh);
  connect(&document, &Document::reviewed, this, &StackEditor::refresh);
  refresh();
}

void StackEditor::apply(const QString& name, const StackEdit& edit, int gesture) {
  int selected = selected_;
  document_.edit(
      name, [&](Experiment& experiment) { selected = experiment.family->editStack(experiment, edit); }, gesture);
  select(selected);
}

void StackEditor::select(int block) {
  selected_ = block;
  refresh();
}

void StackEditor::add(int addition) { apply(tr("Add layer"), {Edit::Add, selected_, addition}); }

void StackEditor::remove() {
  if (remove_->isEnabled()) apply(tr("Remove layer"), {Edit::Remove, selected_});
}

void StackEditor::moveLayer(int by, int gesture) {
  if ((by < 0 ? earlier_ : later_)->isEnabled())
    apply(tr("Move layer"), {Edit::Swap, selected_, selected_ + by}, gesture);
}

void StackEditor::setNumber(double number) {
  apply(tr("Resize layer"), {.kind = Edit::Resize, .block = selected_, .number = number});
}

void StackEditor::offer(const std::vector<Stack::Addition>& additions) {
  addBlock_->setVisible(additions.size() == 1);
  addLayer_->setVisible(additions.size() > 1);
  remove_->setVisible(!additions.empty());
  if (additions.size() == 1) addBlock_->setText(QString::fromStdString(additions.front().label));
  // Actions are reused, because this may run inside the trigger of one.
  QMenu& menu = *addLayer_->menu();
  for (auto index = static_cast<int>(menu.actions().size()); index < countOf(additions); ++index)
    menu.addAction("", this, [this, index] { add(index); });
  for (int index = 0; index < menu.actions().size(); ++index) {
    QAction* action = menu.actions().at(index);
    action->setVisible(index < countOf(additions));
    if (!action->isVisible()) continue;
    action->setText(QString::fromStdString(additions[index].label));
    action->setObjectName("add." + QString::fromStdString(additions[index].id));
  }
}

void StackEditor::refresh() {
  const Experiment& experiment = document_.experiment();
  const Review& review = document_.review();
  const Stack stack = experiment.family->stack(experiment, review.material);
  if (stack.blocks.empty()) return;
  const int count = countOf(stack.blocks) - 2;
  selected_ = std::clamp(selected_, 0, std::max(0, count - 1));
  setFigure(std::make_shared<StackDiagram>(stack, review.problems, count > 0 ? selected_ : -2));

  const Stack::Block& block = stack.blocks.at(selected_ + 1);
  const Stack::Number number = block.number.value_or(Stack::Number{"", 0, 0, 0, false});
  const QSignalBlocker blocker(number_);
  number_->setEnabled(block.number.has_value());
  number_->setSpecialValueText(block.number ? "" : "–");
  number_->setPrefix(block.number ? QString::fromStdString(number.name) + " " : "");
  number_->setDecimals(number.whole ? 0 : 2);
  number_->setSingleStep(number.high < 1 ? 0.05 : 1);
  number_->setRange(number.low, number.high);
  number_->setValue(number.value);

  offer(stack.additions);
  for (QPushButton* control : {earlier_, later_}) control->setVisible(stack.isReorderable);
  remove_->setEnabled(block.removable);
  earlier_->setEnabled(stack.isReorderable && selected_ > 0);
  later_->setEnabled(stack.isReorderable && selected_ + 1 < count);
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
