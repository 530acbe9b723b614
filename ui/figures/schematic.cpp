#include "ui/figures/schematic.h"

#include <QObject>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>

#include "engine/base/numbers.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

using Kind = SchematicLayout::Item::Kind;

QString titleOf(const SchematicLayout& layout) {
  const QString name =
      layout.cone ? QObject::tr("The cone of %1").arg(QString::fromStdString(layout.circuit->outputLabel(*layout.cone)))
                  : QObject::tr("The circuit");
  return QObject::tr("%1: %2, %3 deep")
      .arg(name, gateCount(static_cast<double>(layout.gateCount)))
      .arg(layout.columns.size() - 2);
}

bool isNor(const Netlist::Gate& gate) { return !gate.isXor && (gate.a & gate.b & 1U) != 0; }

/// Whether something of this size can be made out. A reader can zoom into vectors.
bool isLegible(const Canvas& canvas, double size, double leastPixels) {
  return canvas.isVector || size * canvas.painter.worldTransform().m11() >= leastPixels;
}

/// One unit high, about the origin.
QPainterPath outline(bool curved) {
  QPainterPath path({-0.5, -0.5});
  if (curved) {
    path.quadTo(0.25, -0.5, 0.55, 0);
    path.quadTo(0.25, 0.5, -0.5, 0.5);
    path.quadTo(-0.15, 0, -0.5, -0.5);
  } else {
    path.arcTo(-0.45, -0.5, 1, 1, 90, -180);
    path.lineTo(-0.5, 0.5);
  }
  path.closeSubpath();
  return path;
}

}  // namespace

Schematic::Schematic(std::shared_ptr<const SchematicLayout> layout, const View& view, std::vector<uint64_t> values)
    : Figure(titleOf(*layout)), layout_(std::move(layout)), view_(view), values_(std::move(values)) {}

std::vector<Figure::Key> Schematic::legend(const Colours& colours) const {
  if (values_.empty()) return {};
  return {{"1", colourOf(Hue::Orange, colours), Qt::SolidLine}, {"0", colours.muted, Qt::SolidLine}};
}

QRectF Schematic::sheetIn(const QRectF& body) const {
  const double labels = circuit().rule ? 64 : 130;
  const QSizeF size = QSizeF(std::clamp(body.width() - 2 * labels, 10.0, 130.0 * (countOf(layout_->columns) - 1)),
                             std::min(body.height(), 52 * layout_->height));
  // The crowded direction grows first, until gates have their proportions.
  const double crowding = size.width() / (countOf(layout_->columns) - 1) / (3 * size.height() / layout_->height);
  const QSizeF grown(size.width() * std::max(1.0, view_.zoom / std::max(crowding, 1.0)),
                     size.height() * std::max(1.0, view_.zoom * std::min(crowding, 1.0)));
  const auto offset = [](double middle, double whole, double shown) {
    return std::clamp(middle * whole, shown / 2, std::max(shown / 2, whole - shown / 2));
  };
  return {body.center() - QPointF(offset(view_.middle.x(), grown.width(), size.width()),
                                  offset(view_.middle.y(), grown.height(), size.height())),
          grown};
}

Schematic::Frame Schematic::frame(const QRectF& body) const {
  const QRectF sheet = sheetIn(body);
  const double pitch = sheet.width() / (countOf(layout_->columns) - 1);
  const double unit = sheet.height() / layout_->height;
  return {sheet, pitch, unit, std::min(0.7 * unit, 0.3 * pitch)};
}

bool Schematic::isSwapped(size_t column, const Item& item) const {
  return layout_->columns[column - 1][item.from[0]].y > layout_->columns[column - 1][item.from[1]].y;
}

QString Schematic::labelOf(const Item& item) const {
  if (item.kind == Kind::Output)
    return QString::fromStdString(circuit().outputLabel(item.output)) +
           (item.repeats > 1 ? QString("  ×%1").arg(item.repeats) : "");
  const uint32_t node = item.signal / 2;
  if (node < circuit().netlist.firstGate()) return QString::fromStdString(circuit().inputLabel(node));
  const Netlist::Gate& gate = circuit().netlist.gateAt(node);
  return QString::fromStdString(circuit().nodeName(node)) + (gate.isXor ? " XOR" : isNor(gate) ? " NOR" : " AND");
}

void Schematic::paintWires(const Canvas& canvas, const QRectF& body, const Frame& frame) const {
  std::array<QList<QLineF>, 2> lines;
  const QPointF reach(std::min(frame.gate, 0.3 * frame.pitch), 0);
  for (size_t column = 1; column < layout_->columns.size(); ++column) {
    const double right = frame.sheet.left() + frame.pitch * static_cast<double>(column);
    if (right < body.left() || right - frame.pitch > body.right()) continue;
    for (const Item& item : layout_->columns[column]) {
      for (int pin = 0; pin < 2 && item.from.at(pin) >= 0; ++pin) {
        const Item& source = layout_->columns[column - 1][item.from.at(pin)];
        const QPointF from = frame.centre(column - 1, source);
        const double lift =
            item.kind != Kind::Gate ? 0 : (isSwapped(column, item) == (pin == 0) ? 0.25 : -0.25) * frame.gate;
        const QPointF to = frame.centre(column, item) + QPointF(0, lift);
        for (const QLineF& piece :
             {QLineF(from, from + reach), QLineF(from + reach, to - reach), QLineF(to - reach, to)}) {
          if (const auto shown = clipped(piece, body)) lines.at(isHigh(source.signal) ? 1 : 0) << *shown;
        }
      }
    }
  }
  const bool onScreen = !canvas.isVector && canvas.painter.worldTransform().isIdentity();
  double ink = 0;
  for (const QLineF& line : lines[0] + lines[1]) ink += 4 + std::max(std::abs(line.dx()), std::abs(line.dy()));
  canvas.painter.setRenderHint(QPainter::Antialiasing, !onScreen || ink < 1e5);
  // Once the wires would cover the screen, a sample of them looks the same.
  const auto stride = onScreen ? 1 + static_cast<qsizetype>(ink / 6e5) : 1;
  for (const auto& [colour, own] :
       {std::pair{canvas.colours.muted, &lines.front()}, {colourOf(Hue::Orange, canvas.colours), &lines.back()}}) {
    QPen pen(colour, onScreen ? 1 : std::min(1.0, frame.unit / 8));
    pen.setCosmetic(onScreen);
    canvas.painter.setPen(pen);
    for (qsizetype at = 0; at < own->size(); at += stride) canvas.painter.drawLine(own->at(at));
  }
  canvas.painter.setRenderHint(QPainter::Antialiasing);
}

void Schematic::paintGate(const Canvas& canvas, const Frame& frame, size_t column, const Item& item) const {
  QPainter& painter = canvas.painter;
  const QPointF centre = frame.centre(column, item);
  const QColor fill = isHigh(item.signal) ? colourOf(Hue::Orange, canvas.colours) : canvas.colours.panel;
  if (!isLegible(canvas, frame.gate, 7)) {
    const QSizeF size(std::max(frame.gate, 3.0), std::max(frame.gate, 1.0));
    painter.fillRect(QRectF(centre - QPointF(size.width(), size.height()) / 2, size).toRect(),
                     isHigh(item.signal) ? fill : canvas.colours.text);
    return;
  }
  static const std::array shapes{outline(false), outline(true)};
  const Netlist::Gate& gate = circuit().netlist.gateAt(item.signal / 2);
  painter.save();
  painter.translate(centre);
  painter.scale(frame.gate, frame.gate);
  painter.setPen(QPen(canvas.colours.text, std::min(0.08, 1.3 / frame.gate)));
  painter.setBrush(fill);
  painter.drawPath(shapes.at(gate.isXor || isNor(gate) ? 1 : 0));
  painter.setBrush(canvas.colours.panel);
  if (isNor(gate)) {
    painter.drawEllipse(QPointF(0.68, 0), 0.13, 0.13);
  } else if (gate.isXor) {
    QPainterPath back({-0.7, -0.5});
    back.quadTo(-0.35, 0, -0.7, 0.5);
    painter.strokePath(back, painter.pen());
  } else if (((gate.a | gate.b) & 1U) != 0) {
    painter.drawEllipse(QPointF(-0.63, isSwapped(column, item) == ((gate.a & 1U) != 0) ? 0.25 : -0.25), 0.13, 0.13);
  }
  painter.restore();
}

void Schematic::paintBody(const Canvas& canvas, const QRectF& body) const {
  const Frame placed = frame(body);
  paintWires(canvas, body, placed);
  const QRectF inside = body.adjusted(placed.gate, placed.gate / 2, -placed.gate, -placed.gate / 2);
  const int pixels = std::min(12, static_cast<int>(placed.unit));
  const bool labelled = pixels > 0 && isLegible(canvas, pixels, 6);
  for (size_t column = 0; column < layout_->columns.size(); ++column) {
    for (const Item& item : layout_->columns[column]) {
      const QPointF at = placed.centre(column, item);
      if (item.kind == Kind::Wire || !inside.contains(at)) continue;
      const QColor colour = isHigh(item.signal) ? colourOf(Hue::Orange, canvas.colours) : canvas.colours.text;
      if (item.kind == Kind::Gate) paintGate(canvas, placed, column, item);
      if (item.kind == Kind::Input && labelled)
        canvas.text({body.left(), at.y() - 8, at.x() - 4 - body.left(), 16}, Qt::AlignRight | Qt::AlignVCenter,
                    labelOf(item), colour,
                    column == 0 ? pixels : std::min(pixels, std::max(6, static_cast<int>(placed.pitch / 3.4))));
      if (item.kind != Kind::Output || !labelled) continue;
      canvas.text({at.x() + 6, at.y() - 8, body.right() - at.x() - 6, 16}, Qt::AlignVCenter, labelOf(item), colour,
                  pixels);
      canvas.painter.setPen(canvas.colours.text);
      canvas.painter.setBrush(canvas.colours.panel);
      if ((item.signal & 1U) != 0) canvas.painter.drawEllipse(at, pixels / 4.0, pixels / 4.0);
    }
  }
}

QString Schematic::readOut(const QRectF& body, QPointF at) const {
  const Frame placed = frame(body);
  const auto column = static_cast<size_t>(
      std::clamp(qRound((at.x() - placed.sheet.left()) / placed.pitch), 0, countOf(layout_->columns) - 1));
  const auto distance = [&](const Item& item) { return std::abs(placed.centre(column, item).y() - at.y()); };
  const Item& nearest = *std::ranges::min_element(layout_->columns[column], {}, distance);
  if (distance(nearest) > std::max(placed.unit / 2, 3.0)) return {};
  return labelOf(nearest) + (values_.empty() ? "" : isHigh(nearest.signal) ? " = 1" : " = 0");
}

std::string Schematic::csv() const {
  const Netlist& netlist = circuit().netlist;
  const auto term = [&](Signal signal) { return ((signal & 1U) != 0 ? "not " : "") + circuit().nodeName(signal / 2); };
  std::string text = "node,operation,a,b\n";
  for (uint32_t node = netlist.firstGate(); node < netlist.nodeCount(); ++node)
    text += circuit().nodeName(node) + (netlist.gateAt(node).isXor ? ",xor," : ",and,") + term(netlist.gateAt(node).a) +
            "," + term(netlist.gateAt(node).b) + "\n";
  for (const int output : circuit().liveOutputs)
    text += circuit().outputName(output) + ",output," + term(netlist.outputs[output]) + ",\n";
  return text;
}

}  // namespace kiln::ui
