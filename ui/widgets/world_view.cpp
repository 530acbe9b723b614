#include "ui/widgets/world_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QWheelEvent>

#include <cmath>

#include "engine/io/pattern.h"

namespace kiln::ui {

using automata::Playground;

namespace {

QPoint wholeCell(QPointF cell) {
  return {static_cast<int>(std::floor(cell.x())), static_cast<int>(std::floor(cell.y()))};
}

}  // namespace

WorldView::WorldView(PlayController& play, const char* id)
    : FigureView(id, tr("World"), tr("Train an experiment, or open a run or a model file, to play with its rule.")),
      play_(play) {
  setCursor(Qt::CrossCursor);
  connect(&play, &PlayController::began, this, &WorldView::fit);
  connect(&play, &PlayController::changed, this, &WorldView::refresh);
}

void WorldView::refresh() {
  view_.marked = play_.probedCell();
  if (isVisible()) setFigure(play_.world() ? std::make_shared<WorldFigure>(play_.world(), view_) : nullptr);
}

void WorldView::setName(const QString& name) {
  if (std::exchange(view_.model, name) != name) refresh();
}

void WorldView::showEvent(QShowEvent* /*event*/) { refresh(); }

void WorldView::showChannel(int channel) {
  view_.channel = channel;
  refresh();
}

void WorldView::fit() {
  view_ = {.channel = view_.channel, .model = view_.model};
  refresh();
}

void WorldView::paste() {
  std::optional<std::array<int, 2>> around;
  if (const auto cell = shown() && pointer() ? shown()->cellAt(body(), *pointer()) : std::nullopt)
    around = {wholeCell(*cell).x(), wholeCell(*cell).y()};
  play_.send([around, text = QGuiApplication::clipboard()->text().toStdString()](Playground& playground) {
    const Array cells = parsePattern(text, "the clipboard").cells;
    playground.beginStroke();
    playground.stamp(cells, around);
  });
}

void WorldView::pan(QPointF cells) {
  const Grid& grid = play_.world()->setup.grid;
  view_.middle = {std::clamp(view_.middle.x() + cells.x() / grid.width, 0.0, 1.0),
                  std::clamp(view_.middle.y() + cells.y() / grid.height, 0.0, 1.0)};
  refresh();
}

/// The cell under the pointer stays there.
void WorldView::zoom(double factor, QPointF at) {
  const std::optional<QPointF> before = shown()->cellAt(body(), at);
  view_.zoom = std::max(1.0, view_.zoom * std::min(factor, std::max(1.0, 64 / shown()->pixelsPerCell(body()))));
  refresh();
  if (view_.zoom == 1)
    fit();
  else if (before)
    pan(*before - shown()->cellAt(body(), at).value_or(*before));
}

void WorldView::begin(QPointF cell) {
  if (tool_ <= Tool::Seed) play_.send(&Playground::beginStroke);
  if (tool_ == Tool::Seed)
    play_.send([at = wholeCell(cell)](Playground& playground) { playground.seed(at.x(), at.y()); });
  stroke(cell, cell);
}

void WorldView::stroke(QPointF from, QPointF to) {
  if (tool_ == Tool::Probe) play_.probe(wholeCell(to));
  if (tool_ > Tool::HoldDead) return;
  play_.send(
      [to, path = to - from, size = brushSize_, brush = static_cast<automata::Brush>(tool_)](Playground& playground) {
        const int dabs = 1 + static_cast<int>(2 * path.manhattanLength() / size);
        for (int dab = 0; dab < dabs; ++dab) {
          const QPoint at = wholeCell(to - path * dab / dabs);
          playground.brush(brush, at.x() - size / 2, at.y() - size / 2, size, size);
        }
      });
}

void WorldView::mousePressEvent(QMouseEvent* event) {
  last_ = event->position();
  const std::optional<QPointF> cell = shown() ? shown()->cellAt(body(), last_) : std::nullopt;
  if (cell && event->button() == Qt::LeftButton) begin(*cell);
}

void WorldView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF from = std::exchange(last_, event->position());
  if (!shown() || event->buttons().testFlag(Qt::RightButton)) return;
  const QPointF path = (last_ - from) / shown()->pixelsPerCell(body());
  if (tool_ == Tool::Pan || !event->buttons().testFlag(Qt::LeftButton))
    pan(-path);
  else if (const std::optional<QPointF> cell = shown()->cellAt(body(), last_))
    stroke(*cell - path, *cell);
}

// The brush's outline.
void WorldView::paintEvent(QPaintEvent* event) {
  FigureView::paintEvent(event);
  const std::optional<QPointF> cell = shown() && pointer() ? shown()->cellAt(body(), *pointer()) : std::nullopt;
  if (!cell || !pointer() || tool_ > Tool::HoldDead) return;
  const double side = shown()->pixelsPerCell(body());
  const QPoint first = wholeCell(*cell) - QPoint(brushSize_ / 2, brushSize_ / 2);
  QPainter painter(this);
  painter.setClipRect(body());
  painter.setPen(colourOf(Hue::Orange, Colours::current()));
  painter.drawRect(QRectF(*pointer() + (first - *cell) * side, QSizeF(side, side) * brushSize_));
}

void WorldView::wheelEvent(QWheelEvent* event) {
  if (shown()) zoom(std::exp2(event->angleDelta().y() / 360.0), event->position());
}

void WorldView::keyPressEvent(QKeyEvent* event) {
  static const std::map<int, QPointF> moves{
      {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
  if (!shown() || !play_.world()) return;
  const int key = event->key();
  const Grid& grid = play_.world()->setup.grid;
  const QPoint cell = play_.probedCell().value_or(QPoint(grid.width / 2, grid.height / 2));
  if (moves.contains(key) && event->modifiers().testFlag(Qt::ShiftModifier))
    pan(40 * moves.at(key) / shown()->pixelsPerCell(body()));
  else if (moves.contains(key))
    play_.probe(cell + moves.at(key).toPoint());
  else if (key == Qt::Key_Space)
    begin(cell);
  else if (key == Qt::Key_Plus || key == Qt::Key_Minus)
    zoom(key == Qt::Key_Plus ? 2 : 0.5, {-1, -1});
  else if (key == Qt::Key_0)
    fit();
  else
    FigureView::keyPressEvent(event);
}

}  // namespace kiln::ui
