#include "ui/gates/gate_figure.h"

#include <cmath>

namespace kiln::ui {
namespace {

constexpr double lineHeight = 15;
constexpr int right = Qt::AlignRight | Qt::AlignVCenter;

int truth(int operation, int row) { return operation >> (3 - row) & 1; }

}  // namespace

GateFigure::GateFigure(std::shared_ptr<const GateProbe> gates, int gate, std::shared_ptr<const GradientProbe> gradients)
    : Figure(GatePlace(gates->graph, gate).name + ": " + operationName(gates->graph.operations[gate])),
      gates_(std::move(gates)),
      gradients_(std::move(gradients)),
      gate_(gate),
      probabilities_(gates_->probabilitiesOf(gate)) {}

double GateFigure::gradientOf(int operation) const {
  return gradients_ ? gradients_->logits.at(int64_t{gate_} * gateOperations + operation) : std::nan("");
}

void GateFigure::paintTruthTable(const Canvas& canvas, const QRectF& box) const {
  const double width = box.width() / 5;
  const auto cell = [&](int column, int line) {
    return QRectF(box.left() + column * width, box.top() + line * lineHeight, width, lineHeight);
  };
  const QStringList names{"A B", QObject::tr("soft"), QObject::tr("hard")};
  for (int line = 0; line < 3; ++line) canvas.text(cell(0, line), Qt::AlignVCenter, names[line], canvas.colours.muted);
  for (int row = 0; row < 4; ++row) {
    double soft = 0;
    for (int operation = 0; operation < gateOperations; ++operation)
      soft += probabilities_.at(operation) * truth(operation, row);
    canvas.text(cell(row + 1, 0), right, QString("%1 %2").arg(row / 2).arg(row % 2), canvas.colours.muted);
    canvas.text(cell(row + 1, 1), right, QString::number(soft, 'f', 2), canvas.colours.text);
    canvas.text(cell(row + 1, 2), right, QString::number(truth(gates_->graph.operations[gate_], row)),
                canvas.colours.text);
  }
}

void GateFigure::paintOperations(const Canvas& canvas, const QRectF& box) const {
  const double height = box.height() / (gateOperations + 1);
  const int pixels = height < 13 ? 10 : 11;
  const auto cell = [&](double from, double to, int line) {
    return QRectF(box.left() + from * box.width(), box.top() + line * height, (to - from) * box.width(), height);
  };
  canvas.text(cell(0.2, 0.57, 0), Qt::AlignVCenter, QObject::tr("probability"), canvas.colours.muted, pixels);
  canvas.text(cell(0.57, 0.74, 0), right, QObject::tr("logit"), canvas.colours.muted, pixels);
  canvas.text(cell(0.74, 1, 0), right, QObject::tr("gradient"), canvas.colours.muted, pixels);
  for (int operation = 0; operation < gateOperations; ++operation) {
    const int line = operation + 1;
    const bool chosen = operation == gates_->graph.operations[gate_];
    const QColor colour = chosen ? canvas.colours.text : canvas.colours.muted;
    const double probability = probabilities_.at(operation);
    canvas.text(cell(0, 0.2, line), Qt::AlignVCenter, operationName(operation), colour, pixels, chosen);
    canvas.painter.fillRect(cell(0.2, 0.42, line).adjusted(0, 3, 0, -3), canvas.colours.line);
    if (probability > 0.002)
      canvas.painter.fillRect(cell(0.2, 0.2 + 0.22 * probability, line).adjusted(0, 3, 0, -3),
                              colourOf(Hue::Blue, canvas.colours));
    canvas.text(cell(0.42, 0.57, line), right, QString::number(100 * probability, 'f', 0) + "%", colour, pixels);
    canvas.text(cell(0.57, 0.74, line), right, QString::number(gates_->logitsOf(gate_)[operation], 'f', 2), colour,
                pixels);
    if (gradients_)
      canvas.text(cell(0.74, 1, line), right, QString::number(gradientOf(operation), 'g', 2), colour, pixels);
  }
}

void GateFigure::paintBody(const Canvas& canvas, const QRectF& body) const {
  const GatePlace place(gates_->graph, gate_);
  for (int side = 0; side < 2; ++side) {
    canvas.text({body.left(), body.top() + side * lineHeight, body.width(), lineHeight}, Qt::AlignVCenter,
                QObject::tr("%1 reads %2").arg(side == 0 ? "A" : "B", place.inputs.at(side)), canvas.colours.text);
  }
  paintTruthTable(canvas, body.adjusted(0, 2 * lineHeight + 6, 0, 0));
  paintOperations(canvas, body.adjusted(0, 5 * lineHeight + 12, 0, 0));
}

std::string GateFigure::csv() const {
  std::string text = "operation,name,logit,probability,gradient\n";
  for (int operation = 0; operation < gateOperations; ++operation) {
    text += std::to_string(operation) + "," + operationName(operation).toStdString() + "," +
            csvNumber(gates_->logitsOf(gate_)[operation]) + "," + csvNumber(probabilities_.at(operation)) + "," +
            csvNumber(gradientOf(operation)) + "\n";
  }
  return text;
}

}  // namespace kiln::ui
