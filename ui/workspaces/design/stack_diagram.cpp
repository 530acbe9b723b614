#include "ui/workspaces/design/stack_diagram.h"

#include <QObject>
#include <QPainter>

#include <algorithm>
#include <cmath>

#include "engine/base/numbers.h"
#include "engine/base/text.h"
#include "ui/plots/text.h"

namespace kiln::ui {

namespace {

using Role = Stack::Block::Role;

QColor colourOf(Role role, const Colours& colours) {
  switch (role) {
    case Role::Linear: return colourOf(Hue::Blue, colours);
    case Role::Core: return colourOf(Hue::Orange, colours);
    case Role::Pointwise: return colourOf(Hue::Green, colours);
    case Role::Sum: return colourOf(Hue::Purple, colours);
    case Role::End: break;
  }
  return colours.muted;
}

}  // namespace

StackDiagram::StackDiagram(Stack stack, const Problems& problems, int selected)
    : Figure(QObject::tr("Model")), blocks_(std::move(stack.blocks)), selected_(selected) {
  for (const Problem& problem : problems) {
    if (problem.item) faulty_.insert(*problem.item);
  }
}

QRectF StackDiagram::placeOf(const QRectF& body, int block) const {
  const double width = std::min(body.width() / countOf(blocks_), 130.0);
  return {body.center().x() + (block + 1 - countOf(blocks_) / 2.0) * width, body.top(), width, body.height()};
}

std::optional<int> StackDiagram::blockAt(const QRectF& body, double x) const {
  const QRectF first = placeOf(body, 0);
  const auto block = static_cast<int>(std::floor((x - first.left()) / first.width()));
  return block >= 0 && block < countOf(blocks_) - 2 ? std::optional(block) : std::nullopt;
}

void StackDiagram::paintBody(const Canvas& canvas, const QRectF& body) const {
  QPainter& painter = canvas.painter;
  const auto size = [](int64_t width) { return std::log2(2.0 * static_cast<double>(width)); };
  const double largest = size(std::ranges::max(blocks_, {}, &Stack::Block::width).width);
  const double room = body.height() - 44;
  const double middle = body.top() + 4 + room / 2;
  painter.setPen(QPen(canvas.colours.line, 2));
  painter.drawLine(QPointF(placeOf(body, -1).center().x(), middle),
                   QPointF(placeOf(body, countOf(blocks_) - 2).center().x(), middle));
  for (int i = 0; i < countOf(blocks_); ++i) {
    const Stack::Block& block = blocks_[i];
    const QRectF place = placeOf(body, i - 1);
    const double width = place.width() * (block.role == Role::Pointwise ? 0.12 : 0.4);
    const double height = room * size(block.width) / largest;
    const QRectF shape(place.center().x() - width / 2, middle - height / 2, width, height);
    painter.setPen(Qt::NoPen);
    painter.setBrush(faulty_.contains(i - 1) ? canvas.colours.danger : colourOf(block.role, canvas.colours));
    painter.drawRoundedRect(shape, 3, 3);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(canvas.colours.text, 1.5));
    if (i - 1 == selected_) painter.drawRoundedRect(shape.adjusted(-3, -3, 3, 3), 5, 5);
    canvas.text({place.left(), place.bottom() - 32, place.width(), 16}, Qt::AlignCenter,
                QString::fromStdString(block.name), canvas.colours.text, 11, i - 1 == selected_);
    canvas.text({place.left(), place.bottom() - 16, place.width(), 16}, Qt::AlignCenter,
                QString::fromStdString(block.detail), canvas.colours.muted, 10);
  }
}

std::string StackDiagram::csv() const {
  std::string text = "block,detail,width\n";
  for (const Stack::Block& block : blocks_)
    text += csvCell(block.name) + "," + csvCell(block.detail) + "," + std::to_string(block.width) + "\n";
  return text;
}

}  // namespace kiln::ui
