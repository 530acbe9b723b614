#include "ui/gates/gate_map.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr double labelWidth = 30;
constexpr double widestGate = 12;
constexpr int gradientDecades = 4;

QString titleOf(GateMap::Mode mode) {
  return QStringList{QObject::tr("Gates by operation"), QObject::tr("Gates by confidence"),
                     QObject::tr("Gates by gradient")}
      .at(static_cast<int>(mode));
}

}  // namespace

QColor operationColour(int operation, const Colours& colours) {
  if (operation == passA || operation == passB) return operation == passA ? colours.line : colours.muted;
  // By the number of ones in the truth table; of those with two, XOR and XNOR differ from the NOTs.
  constexpr std::array hues{Hue::Vermilion, Hue::Blue, Hue::Purple, Hue::Orange, Hue::Vermilion};
  return colourOf(
      operation == 6 || operation == 9 ? Hue::Green : hues.at(std::popcount(static_cast<unsigned>(operation))),
      colours);
}

GateMap::GateMap(std::shared_ptr<const GateProbe> gates, Mode mode, std::shared_ptr<const GradientProbe> gradients,
                 std::optional<int> selected)
    : Figure(titleOf(mode)),
      gates_(std::move(gates)),
      gradients_(std::move(gradients)),
      mode_(mode),
      selected_(selected),
      layers_(gates_->graph.layers) {
  if (const float largest = gradients_ ? std::ranges::max(gradients_->byGate) : 0; largest > 0)
    topDecade_ = std::ceil(std::log10(largest));
}

std::vector<Figure::Key> GateMap::legend(const Colours& colours) const {
  if (mode_ == Mode::Operation) {
    const auto key = [&](const QString& name, int example) { return Key{name, operationColour(example, colours)}; };
    return {key(QObject::tr("pass A"), passA),
            key(QObject::tr("pass B"), passB),
            key(QObject::tr("AND-like"), 1),
            key(QObject::tr("OR-like"), 7),
            key("XOR", 6),
            key("NOT", 12),
            key(QObject::tr("constant"), 0)};
  }
  std::vector<Key> keys;
  for (int i = 0; i <= gradientDecades; ++i) {
    const double share = static_cast<double>(i) / gradientDecades;
    keys.push_back({mode_ == Mode::Confidence
                        ? QString("%1%").arg(100 * share)
                        : (i == 0 ? "≤" : "") + shortNumber(std::pow(10, topDecade_ - gradientDecades + i)),
                    viridis(share)});
  }
  return keys;
}

QColor GateMap::colourOfGate(int gate, const Colours& colours) const {
  if (mode_ == Mode::Operation) return operationColour(gates_->graph.operations[gate], colours);
  if (mode_ == Mode::Confidence) return viridis(gates_->confidence[gate]);
  return viridis(gradients_ ? 1 + (std::log10(gradients_->byGate[gate]) - topDecade_) / gradientDecades : 0);
}

QRectF GateMap::rowOf(const QRectF& body, size_t layer) const {
  const double height = body.height() / static_cast<double>(layers_.size());
  const double room = body.width() - labelWidth;
  const double width = std::min(room, widestGate * layers_[layer].gates);
  return {body.left() + labelWidth + (room - width) / 2, body.top() + height * static_cast<double>(layer), width,
          height};
}

QRectF GateMap::placeOf(const QRectF& body, int gate) const {
  const GatePlace place(gates_->graph, gate);
  const QRectF row = rowOf(body, place.layer);
  const double width = row.width() / layers_[place.layer].gates;
  return {row.left() + width * place.index, row.top(), width, row.height()};
}

std::optional<int> GateMap::gateAt(const QRectF& body, QPointF at) const {
  for (size_t i = 0; i < layers_.size(); ++i) {
    const QRectF row = rowOf(body, i);
    const int gates = layers_[i].gates;
    if (row.contains(at))
      return layers_[i].firstGate + std::min(gates - 1, static_cast<int>((at.x() - row.left()) / row.width() * gates));
  }
  return std::nullopt;
}

void GateMap::paintBody(const Canvas& canvas, const QRectF& body) const {
  QPainter& painter = canvas.painter;

  const auto labelStride = static_cast<size_t>(std::ceil(10.5 / rowOf(body, 0).height()));
  painter.setRenderHint(QPainter::Antialiasing, false);
  for (size_t i = 0; i < layers_.size(); ++i) {
    const QRectF row = rowOf(body, i);
    if (i % labelStride == 0)
      canvas.text({body.left(), row.top(), labelWidth - 5, row.height()}, Qt::AlignRight | Qt::AlignVCenter,
                  QString::fromStdString(layers_[i].name), canvas.colours.muted, 9);
    // Neighbours of one colour are drawn together, and a very wide layer is sampled.
    const int shown = std::min(layers_[i].gates, 2048);
    const auto colourAt = [&](int64_t at) {
      return colourOfGate(layers_[i].firstGate + static_cast<int>(at * layers_[i].gates / shown), canvas.colours);
    };
    const double width = row.width() / shown;
    for (int begin = 0, end = 0; begin < shown; begin = end) {
      const QColor colour = colourAt(begin);
      for (end = begin + 1; end < shown && colourAt(end) == colour;) ++end;
      painter.fillRect(QRectF(row.left() + width * begin, row.top(), width * (end - begin),
                              row.height() - (row.height() > 5 ? 1 : 0)),
                       colour);
    }
  }
  if (!selected_) return;
  painter.setRenderHint(QPainter::Antialiasing);
  const QRectF chosen = placeOf(body, *selected_);
  for (const auto& [colour, width] : {std::pair{canvas.colours.panel, 3.5}, {canvas.colours.text, 1.5}}) {
    painter.setPen(QPen(colour, width));
    for (const int source : GatePlace(gates_->graph, *selected_).sources)
      painter.drawLine(placeOf(body, source).center(), QPointF(chosen.center().x(), chosen.top()));
    painter.drawRect(chosen.adjusted(-2, -1, 2, 0));
  }
}

QString GateMap::readOut(const QRectF& body, QPointF at) const {
  const std::optional<int> gate = gateAt(body, at);
  if (!gate) return {};
  return QString("%1: %2, %3%")
      .arg(GatePlace(gates_->graph, *gate).name, operationName(gates_->graph.operations[*gate]))
      .arg(qRound(100 * gates_->confidence[*gate]));
}

std::string GateMap::csv() const {
  std::string text = gradients_ ? "layer,gate,operation,confidence,gradient\n" : "layer,gate,operation,confidence\n";
  for (const GateGraph::Layer& named : layers_) {
    for (int i = 0, gate = named.firstGate; i < named.gates; ++i, ++gate) {
      text += named.name + "," + std::to_string(i) + "," + std::to_string(gates_->graph.operations[gate]) + "," +
              csvNumber(gates_->confidence[gate]);
      text += gradients_ ? "," + csvNumber(gradients_->byGate[gate]) + "\n" : "\n";
    }
  }
  return text;
}

}  // namespace kiln::ui
