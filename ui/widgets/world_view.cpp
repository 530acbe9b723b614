#include "ui/widgets/world_view.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QWheelEvent>

#include <cmath>

#include "engine/io/pattern.h"

namespace kiln::ui {

using automata::Playground;

WorldView::WorldView(PlayController& play, const char* id)
    : FigureView(id, tr("World"), tr("Train an experiment, or open a run or a model file, to play with its rule.")),
      play_(play) {
  setFocusPolicy(Qt::StrongFocus);
  connect(&play, &PlayController::changed, this, &WorldView::refresh);
}

void WorldView::refresh() {
  view_.marked = play_.probedCell();
  view_.model = play_.subject().name;
  if (isVisible() && play_.world()) setFigure(std::make_shared<WorldFigure>(play_.world(), view_));
}

void WorldView::showEvent(QShowEvent* /*event*/) { refresh(); }

void WorldView::showChannel(int channel) {
  view_.channel = channel;
  refresh();
}

void WorldView::fit() {
  view_ = {.channel = view_.channel};
  refresh();
}

void WorldView::paste() {
  play_.send([text = QGuiApplication::clipboard()->text().toStdString()](Playground& playground) {
    playground.stamp(parsePattern(text, "the clipboard").cells);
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

void WorldView::stroke(QPointF from, QPointF to) {
  const std::optional<QPointF> end = shown()->cellAt(body(), to);
  if (end && tool_ == Tool::Probe)
    play_.probe({static_cast<int>(std::floor(end->x())), static_cast<int>(std::floor(end->y()))});
  if (!end || tool_ > Tool::HoldDead) return;
  const double side = shown()->pixelsPerCell(body());
  const QPointF path = (to - from) / side;
  const int size = std::max(1, qRound((tool_ == Tool::Paint ? 3 : 16) / side));  // It can be seen at any zoom.
  play_.send([end = *end, path, size, brush = static_cast<automata::Brush>(tool_)](Playground& playground) {
    const int dabs = 1 + static_cast<int>(2 * path.manhattanLength() / size);
    for (int dab = 0; dab < dabs; ++dab) {
      const QPointF at = end - path * dab / dabs;
      playground.brush(brush, static_cast<int>(std::floor(at.x())) - size / 2,
                       static_cast<int>(std::floor(at.y())) - size / 2, size, size);
    }
  });
}

void WorldView::mousePressEvent(QMouseEvent* event) {
  last_ = event->position();
  if (shown() && event->button() == Qt::LeftButton) stroke(last_, last_);
}

void WorldView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF from = std::exchange(last_, event->position());
  if (!shown() || event->buttons().testFlag(Qt::RightButton)) return;
  if (tool_ != Tool::Pan && event->buttons().testFlag(Qt::LeftButton))
    stroke(from, last_);
  else
    pan((from - last_) / shown()->pixelsPerCell(body()));
}

void WorldView::wheelEvent(QWheelEvent* event) {
  if (shown()) zoom(std::exp2(event->angleDelta().y() / 360.0), event->position());
}

void WorldView::keyPressEvent(QKeyEvent* event) {
  static const std::map<int, QPointF> moves{
      {Qt::Key_Left, {-40, 0}}, {Qt::Key_Right, {40, 0}}, {Qt::Key_Up, {0, -40}}, {Qt::Key_Down, {0, 40}}};
  const int key = event->key();
  if (shown() && moves.contains(key))
    pan(moves.at(key) / shown()->pixelsPerCell(body()));
  else if (shown() && (key == Qt::Key_Plus || key == Qt::Key_Minus))
    zoom(key == Qt::Key_Plus ? 2 : 0.5, {-1, -1});
  else
    FigureView::keyPressEvent(event);
}

}  // namespace kiln::ui
