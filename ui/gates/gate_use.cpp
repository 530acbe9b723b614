#include "ui/gates/gate_use.h"

#include "ui/gates/gate_map.h"
#include "ui/plots/text.h"

namespace kiln::ui {

GateUse::GateUse(std::shared_ptr<const GateProbe> gates)
    : Figure(QObject::tr("Gate use: %1 of %2 active").arg(shortNumber(gates->active), shortNumber(gates->gates()))),
      gates_(std::move(gates)) {}

void GateUse::paintBody(const Canvas& canvas, const QRectF& body) const {
  constexpr std::array shown{1, 2, 4, 8, 7, 11, 13, 14, 6, 9, 12, 10, 0, 15};  // By family.
  constexpr double nameWidth = 50;
  constexpr double countWidth = 40;
  const auto& counts = gates_->operationCounts;
  int most = 1;
  for (const int operation : shown) most = std::max(most, counts.at(operation));
  const double height = body.height() / (shown.size() + 1);
  const int pixels = height < 13 ? 10 : 11;
  QRectF line(body.topLeft(), QSizeF(body.width(), height));
  for (const int operation : shown) {
    const double length = (body.width() - nameWidth - countWidth) * counts.at(operation) / most;
    canvas.text(line, Qt::AlignVCenter, operationName(operation), canvas.colours.muted, pixels);
    if (length > 0)
      canvas.painter.fillRect(QRectF(line.left() + nameWidth, line.top() + 2, length, height - 4),
                              operationColour(operation, canvas.colours));
    canvas.text(line.adjusted(nameWidth + length + 4, 0, 0, 0), Qt::AlignVCenter, shortNumber(counts.at(operation)),
                canvas.colours.text, pixels);
    line.translate(0, height);
  }
  canvas.text(line, Qt::AlignVCenter,
              QObject::tr("%1 pass A, and %2 pass B").arg(shortNumber(counts[passA]), shortNumber(counts[passB])),
              canvas.colours.muted, pixels);
}

std::string GateUse::csv() const {
  QString text = "operation,name,gates\n";
  for (int operation = 0; operation < gateOperations; ++operation)
    text +=
        QString("%1,%2,%3\n").arg(operation).arg(operationName(operation)).arg(gates_->operationCounts.at(operation));
  return text.toStdString();
}

}  // namespace kiln::ui
