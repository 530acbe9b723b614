#include "ui/gates/model_diagram.h"

#include <cmath>

#include "engine/base/numbers.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

constexpr double endWidth = 66;    // Of the state, at each end.
constexpr double jointWidth = 62;  // Between perception and update.
constexpr double headerHeight = 22;
constexpr double labelHeight = 16;

}  // namespace

ModelDiagram::ModelDiagram(logic_ca::ModelSettings model, Problems problems, std::optional<int> selected)
    : Figure(QObject::tr("Model")), model_(std::move(model)), problems_(std::move(problems)), selected_(selected) {}

int ModelDiagram::widthOf(int layer) const {
  return perceives(layer) ? model_.perceive[layer] : model_.update[layer - model_.perceive.size()];
}

int64_t ModelDiagram::inputsOf(int layer) const {
  return layer == 0 ? neighbourhood : layer == countOf(model_.perceive) ? model_.updateInputs() : widthOf(layer - 1);
}

QString ModelDiagram::nameOf(int layer) const {
  return perceives(layer) ? QString("P%1").arg(layer + 1) : QString("U%1").arg(layer + 1 - countOf(model_.perceive));
}

const Problem* ModelDiagram::problemOf(int layer) const {
  for (const Problem& problem : problems_) {
    const bool own = perceives(layer)
                         ? problem.key == "model.perceive" && problem.item == layer
                         : problem.key == "model.update" && problem.item == layer - countOf(model_.perceive);
    if (own) return &problem;
  }
  return nullptr;
}

QRectF ModelDiagram::columnOf(const QRectF& body, int layer) const {
  const double room = body.width() - 2 * endWidth - jointWidth;
  const double width = std::min(room / layerCount(), 64.0);
  const double left = body.left() + endWidth + (room - width * layerCount()) / 2;
  return {left + width * layer + (perceives(layer) ? 0 : jointWidth), body.top() + headerHeight, width,
          body.height() - headerHeight};
}

std::optional<int> ModelDiagram::layerAt(const QRectF& body, double x) const {
  for (int layer = 0; layer < layerCount(); ++layer) {
    if (const QRectF column = columnOf(body, layer); x >= column.left() && x < column.right()) return layer;
  }
  return std::nullopt;
}

/// Heights go by the square root, so that narrow layers stay visible beside wide ones.
QRectF ModelDiagram::blockIn(const QRectF& column, int64_t width) const {
  const int64_t widest =
      std::max<int64_t>({std::ranges::max(model_.update), std::ranges::max(model_.perceive), model_.updateInputs()});
  const double height = std::max(4.0, (column.height() - 2 * labelHeight - 6) *
                                          std::sqrt(static_cast<double>(width) / static_cast<double>(widest)));
  const double across = std::min(column.width() * 0.56, 24.0);
  return {column.center() - QPointF(across, height) / 2, QSizeF(across, height)};
}

void ModelDiagram::paintLayers(const Canvas& canvas, const QRectF& body) const {
  QPainter& painter = canvas.painter;
  for (int layer = 0; layer < layerCount(); ++layer) {
    const QRectF column = columnOf(body, layer);
    const QRectF block = blockIn(column, widthOf(layer));
    const QColor colour = colourOf(problemOf(layer)   ? Hue::Vermilion
                                   : perceives(layer) ? Hue::Green
                                                      : Hue::Blue,
                                   canvas.colours);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(canvas.colours.text, 1.2));
    if (layer == selected_) painter.drawRoundedRect(column, 4, 4);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(block, 2, 2);
    if (column.width() < 20 && layer != selected_) continue;
    const int pixels = column.width() < 30 ? 9 : 11;
    canvas.text({column.left() - 8, block.top() - labelHeight, column.width() + 16, labelHeight}, Qt::AlignCenter,
                QString::number(widthOf(layer)), problemOf(layer) ? canvas.colours.danger : canvas.colours.text,
                pixels);
    canvas.text({column.left() - 8, column.bottom() - labelHeight, column.width() + 16, labelHeight}, Qt::AlignCenter,
                nameOf(layer), canvas.colours.muted, 9);
  }
}

void ModelDiagram::paintBody(const Canvas& canvas, const QRectF& body) const {
  QPainter& painter = canvas.painter;
  const QRectF first = columnOf(body, 0);
  const QRectF last = columnOf(body, layerCount() - 1);
  const QRectF joint(columnOf(body, countOf(model_.perceive) - 1).topRight(), QSizeF(jointWidth, first.height()));
  const QRectF start(first.topLeft() - QPointF(endWidth, 0), QSizeF(endWidth, first.height()));
  const QRectF end(last.topRight(), start.size());

  // A ribbon through every block shows how the signal widens and narrows.
  std::vector<QRectF> blocks{blockIn(start, model_.channels)};
  for (int layer = 0; layer < layerCount(); ++layer) {
    if (layer == countOf(model_.perceive)) blocks.push_back(blockIn(joint, model_.updateInputs()));
    blocks.push_back(blockIn(columnOf(body, layer), widthOf(layer)));
  }
  blocks.push_back(blockIn(end, model_.channels));
  QPolygonF ribbon;
  for (const QRectF& block : blocks) ribbon << block.topLeft() << block.topRight();
  for (auto block = blocks.rbegin(); block != blocks.rend(); ++block)
    ribbon << block->bottomRight() << block->bottomLeft();
  painter.setPen(Qt::NoPen);
  painter.setBrush(canvas.colours.line);
  painter.drawPolygon(ribbon);

  for (const auto& [column, width, name] :
       {std::tuple<QRectF, int64_t, QString>{start, model_.channels, QObject::tr("state")},
        {joint, model_.updateInputs(), QObject::tr("features")},
        {end, model_.channels, QObject::tr("next state")}}) {
    const QRectF block = blockIn(column, width);
    painter.fillRect(block, canvas.colours.muted);
    canvas.text({column.left(), block.top() - labelHeight, column.width(), labelHeight}, Qt::AlignCenter,
                QString::number(width), canvas.colours.muted);
    canvas.text({column.left(), column.bottom() - labelHeight, column.width(), labelHeight}, Qt::AlignCenter, name,
                canvas.colours.muted, 10);
  }
  paintLayers(canvas, body);
  canvas.text(QRectF(QPointF(start.left(), body.top()), joint.topRight() - QPointF(6, 0)), Qt::AlignLeft,
              QObject::tr("Perceive: %1 kernels").arg(model_.kernels), canvas.colours.muted);
  canvas.text(QRectF(QPointF(joint.right() + 6, body.top()), end.topRight()), Qt::AlignLeft,
              QObject::tr("Update: one circuit for each cell"), canvas.colours.muted);
}

QString ModelDiagram::readOut(const QRectF& body, QPointF at) const {
  const std::optional<int> layer = layerAt(body, at.x());
  if (!layer) return {};
  const QString text =
      QObject::tr("%1: %2 gates on %3 inputs").arg(nameOf(*layer)).arg(widthOf(*layer)).arg(inputsOf(*layer));
  return problemOf(*layer) ? text + "\n" + sentence(problemOf(*layer)->message) : text;
}

std::string ModelDiagram::csv() const {
  QString text = "layer,inputs,gates,copies\n";
  for (int layer = 0; layer < layerCount(); ++layer)
    text += QString("%1,%2,%3,%4\n")
                .arg(nameOf(layer))
                .arg(inputsOf(layer))
                .arg(widthOf(layer))
                .arg(perceives(layer) ? model_.kernels : 1);
  return text.toStdString();
}

}  // namespace kiln::ui
