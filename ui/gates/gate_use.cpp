#include "ui/gates/gate_use.h"

#include "engine/base/numbers.h"
#include "ui/gates/gate_map.h"
#include "ui/plots/text.h"

namespace kiln::ui {

GateUse::GateUse(std::shared_ptr<const GateProbe> gates)
    : Figure(QObject::tr("Gate use: %1 of %2 active").arg(shortNumber(gates->active), shortNumber(gates->gates()))),
      gates_(std::move(gates)) {}

void GateUse::paintBody(const Canvas& canvas, const QRectF& body) const {
  constexpr std::array shown{1, 2, 4, 8, 7, 11, 13, 14, 6, 9, 12, 10, 0, 15};  // By family.
  constexpr double nameWidth = 44;
  constexpr double countWidth = 40;
  constexpr double footHeight = 14;
  const auto& counts = gates_->operationCounts;
  int most = 1;
  for (const int operation : shown) most = std::max(most, counts.at(operation));
  const int rows = body.height() < 230 ? countOf(shown) / 2 : countOf(shown);
  const QSizeF size(body.width() * rows / countOf(shown), (body.height() - footHeight) / rows);
  const int pixels = size.height() < 15 ? 10 : 11;
  for (int index = 0; index < countOf(shown); ++index) {
    const int operation = shown.at(index);
    const QRectF line(body.topLeft() + QPointF(index < rows ? 0 : size.width(), index % rows * size.height()), size);
    const double length = (size.width() - nameWidth - countWidth) * counts.at(operation) / most;
    canvas.text(line, Qt::AlignVCenter, operationName(operation), canvas.colours.muted, pixels);
    if (length > 0)
      canvas.painter.fillRect(QRectF(line.left() + nameWidth, line.top() + 2, length, size.height() - 4),
                              operationColour(operation, canvas.colours));
    canvas.text(line.adjusted(nameWidth + length + 4, 0, 0, 0), Qt::AlignVCenter, shortNumber(counts.at(operation)),
                canvas.colours.text, pixels);
  }
  canvas.text({body.left(), body.bottom() - footHeight, body.width(), footHeight}, Qt::AlignBottom,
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
