#include "ui/workspaces/design/target_editor.h"

#include <QButtonGroup>
#include <QFileDialog>
#include <QGridLayout>
#include <QKeyEvent>
#include <QToolButton>

#include "engine/automata/goals/picture.h"
#include "engine/circuit/life_rule.h"
#include "engine/io/painting.h"
#include "ui/document/file_kinds.h"
#include "ui/forms/field_editor.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/design/paint_tools.h"

namespace kiln::ui {
namespace {

QToolButton* toggle(const QString& name) {
  auto* made = new QToolButton;
  made->setCheckable(true);
  made->setAccessibleName(name);
  made->setToolTip(name);
  return made;
}

}  // namespace

TargetEditor::TargetEditor(Document& document)
    : FigureView("target", tr("Task"), {}),
      document_(document),
      rule_(new QButtonGroup(this)),
      paintTools_(new PaintTools),
      pictureButtons_(makePictureButtons()),
      ruleTools_(makeRuleTools()),
      exampleTools_(makeExampleTools()) {
  addToHeader(pictureButtons_);
  setFooter(column({paintTools_, ruleTools_, exampleTools_}));
  connect(&document, &Document::reviewed, this, &TargetEditor::refresh);
  refresh();
}

QWidget* TargetEditor::makePictureButtons() {
  const auto clear = [this] {
    const automata::TaskSettings& task = document_.experiment().automaton.task;
    commitPainting(tr("Clear target"), Array({DType::F32, {channels(), task.height, task.width}}), 0);
  };
  const auto choose = [this] {
    if (const QString file = askForPicture(this); !file.isEmpty()) document_.usePicture(file);
  };
  return widgetOf(
      row({named(button(tr("Clear"), this, clear), "clearTarget"), button(tr("Picture…"), this, choose)}, 6));
}

QWidget* TargetEditor::makeRuleTools() {
  auto* widget = new QWidget;
  auto* grid = new QGridLayout(widget);
  grid->setContentsMargins({});
  grid->setSpacing(3);
  grid->setColumnStretch(10, 1);
  rule_->setExclusive(false);
  for (int id = 0; id < 18; ++id) {
    const QString verb = id < 9 ? tr("Born with") : tr("Survives with");
    if (id % 9 == 0) grid->addWidget(new QLabel(verb + " "), id / 9, 0);
    QToolButton* count = named(toggle(tr("%1 %2 live neighbours").arg(verb).arg(id % 9)), QString("rule%1").arg(id));
    count->setText(QString::number(id % 9));
    rule_->addButton(count, id);
    grid->addWidget(count, id / 9, 1 + id % 9);
  }
  connect(rule_, &QButtonGroup::idClicked, this, &TargetEditor::changeRule);
  return widget;
}

QWidget* TargetEditor::makeExampleTools() {
  const auto use = [this](const QString& path) {
    if (!path.isEmpty()) document_.useExamples(examplesAround(path));
  };
  const auto chooseFile = [this, use] {
    use(QFileDialog::getOpenFileName(this, tr("Choose starts, or a film"), {},
                                     tr("Arrays and GIFs (*.npy *.gif);;All files (*)")));
  };
  const auto chooseFolder = [this, use] {
    use(QFileDialog::getExistingDirectory(this, tr("Choose a folder of pictures or patterns")));
  };
  auto* widget = new QWidget;
  widget->setLayout(
      row({stretch, button(tr("Array or GIF…"), this, chooseFile), button(tr("Folder…"), this, chooseFolder)}, 6));
  return widget;
}

int TargetEditor::channels() const {
  return document_.experiment().automaton.fullColour || document_.valueOf("task.colour") == FieldValue(true) ? 3 : 1;
}

/// The inks cannot paint on such a picture without losing its colours.
bool TargetEditor::hasOwnColours(const Array& target) const {
  if (target.size() == 0) return false;
  const bool isFile = document_.valueOf("task.target").value_or(std::string()) != FieldValue(std::string());
  const bool hasPalette = document_.review().material.goal && !document_.review().material.goal->palette().empty();
  return target.shape()[0] != channels() || (isFile && hasPalette);
}

void TargetEditor::changeRule() {
  LifeRule rule;
  for (int id = 0; id < 18; ++id) (id < 9 ? rule.birth : rule.survival).at(id % 9) = rule_->button(id)->isChecked();
  document_.setText("task.rule", rule.text());
}

void TargetEditor::showTarget(const Array& target) {
  const Array& start = document_.review().start;
  const automata::TaskSettings& task = document_.experiment().automaton.task;

  const QString hint = !task.kind->drawsPattern ? tr("an example")
                       : hasOwnColours(target)  ? tr("drop another picture here")
                                                : tr("paint here, or drop a picture");
  const QString startHint = task.kind->bringsStarts                 ? tr("drop your own here")
                            : task.start == automata::Start::Random ? tr("new each time")
                                                                    : "";
  std::vector<GridFigure::Panel> panels;
  if (const Array& original = document_.review().original; original.size() > 0)
    panels.push_back({tr("Original"), original});
  else if (!task.kind->drawsPattern || task.start == automata::Start::Random)
    panels.push_back({tr("Start"), start.shape() == target.shape() ? start : Array(target.type()), startHint});
  panels.push_back({tr("Target at step %1").arg(task.steps), target, hint});
  setFigure(target.size() == 0 ? nullptr : std::make_shared<GridFigure>(tr("What it will learn"), panels));
}

void TargetEditor::refresh() {
  const automata::TaskSettings& task = document_.experiment().automaton.task;
  const std::optional<FieldValue> ruleText = document_.valueOf("task.rule");
  pictureButtons_->setVisible(task.kind->drawsPattern);
  ruleTools_->setVisible(ruleText.has_value());
  exampleTools_->setVisible(task.kind->bringsStarts);
  setHint(task.kind->bringsStarts ? tr("Drop a .npy file, a GIF, or a folder of pictures or patterns here.")
                                  : tr("The picture cannot be read. Choose another, or press Clear to paint one."));
  const LifeRule rule = LifeRule::parse(ruleText ? toString(*ruleText) : "").value_or(LifeRule{});
  for (int id = 0; id < 18; ++id) rule_->button(id)->setChecked(rule.next(id >= 9, id % 9));
  paintTools_->offerColours(channels() == 3);
  showTarget(document_.review().target);
  paintTools_->setVisible(isPaintable());
}

QRect TargetEditor::cells() const {
  const automata::TaskSettings& task = document_.experiment().automaton.task;
  return {0, 0, task.width, task.height};
}

bool TargetEditor::isPaintable() const {
  const automata::TaskSettings& task = document_.experiment().automaton.task;
  return grids() && task.kind->drawsPattern && !hasOwnColours(target()) &&
         target().shape() == Shape{channels(), task.height, task.width};
}

/// Painting over a pattern or a picture file turns it into pixels of the experiment's own.
void TargetEditor::commitPainting(const QString& name, Array target, int gesture) {
  document_.setTask(name,
                    {{"task.pixels", toPainting(target)},
                     {"task.colour", target.shape()[0] == 3},
                     {"task.target", std::string()},
                     {"task.invert", false},
                     {"task.threshold", 0.5}},
                    gesture);
  showTarget(target);  // At once, so that the next cell of the stroke builds on it.
}

void TargetEditor::beginStroke(QPoint cell) {
  Array painted = target();
  paintTools_->begin(painted, cell);
  gesture_ = document_.newGesture();
  cursor_ = cell;
  commitPainting(tr("Paint"), std::move(painted), gesture_);
}

void TargetEditor::mousePressEvent(QMouseEvent* event) {
  gesture_ = 0;
  cursorShown_ = false;
  if (!isPaintable() || event->button() != Qt::LeftButton) return;
  if (const QPoint cell = grids()->cellAt(body(), targetPanel(), event->position()); cells().contains(cell))
    beginStroke(cell);
}

void TargetEditor::mouseMoveEvent(QMouseEvent* event) {
  if (gesture_ == 0 || !isPaintable()) return;
  const QPoint cell = grids()->cellAt(body(), targetPanel(), event->position());
  if (cell == cursor_) return;
  Array painted = target();
  paintTools_->drag(painted, std::exchange(cursor_, cell), cell);
  commitPainting(tr("Paint"), std::move(painted), gesture_);
}

void TargetEditor::keyPressEvent(QKeyEvent* event) {
  static const std::map<int, QPoint> moves{{Qt::Key_Left, {-1, 0}},
                                           {Qt::Key_Right, {1, 0}},
                                           {Qt::Key_Up, {0, -1}},
                                           {Qt::Key_Down, {0, 1}},
                                           {Qt::Key_Space, {}}};
  if (!isPaintable() || !moves.contains(event->key())) {
    FigureView::keyPressEvent(event);
    return;
  }
  const QPoint wanted = cursor_ + moves.at(event->key());
  cursor_ = {std::clamp(wanted.x(), 0, cells().right()), std::clamp(wanted.y(), 0, cells().bottom())};
  cursorShown_ = true;
  if (event->key() == Qt::Key_Space) beginStroke(cursor_);
  update();
}

void TargetEditor::paintEvent(QPaintEvent* event) {
  FigureView::paintEvent(event);
  if (!isPaintable()) return;
  const QRectF place = grids()->placeOf(body(), targetPanel());
  const double side = place.width() / cells().width();
  QPainter painter(this);
  painter.setPen(QColor(128, 128, 128, 70));
  for (int x = 1; side >= 8 && x < cells().width(); ++x)
    painter.drawLine(place.topLeft() + QPointF(x * side, 0), place.bottomLeft() + QPointF(x * side, -1));
  for (int y = 1; side >= 8 && y < cells().height(); ++y)
    painter.drawLine(place.topLeft() + QPointF(0, y * side), place.topRight() + QPointF(-1, y * side));
  painter.setPen(QPen(colourOf(Hue::Orange, Colours::current()), 2));
  if (cursorShown_ && hasFocus() && cells().contains(cursor_))
    painter.drawRect(QRectF(place.topLeft() + QPointF(cursor_) * side, QSizeF(side, side)));
}

}  // namespace kiln::ui
