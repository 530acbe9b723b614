#include "ui/plots/text.h"

#include <QGuiApplication>
#include <QLocale>
#include <QObject>

#include <cmath>

namespace kiln::ui {

QFont figureFont(int pixels, bool bold) {
  QFont font = QGuiApplication::font();
  font.setPixelSize(pixels);
  font.setBold(bold);
  return font;
}

QString shortNumber(double value) {
  if (std::abs(value) >= 100 && std::abs(value) < 1e7)
    return QLocale(QLocale::English).toString(std::round(value), 'f', 0);
  return QString::number(value, 'g', 3).replace("e-0", "e-").replace("e+0", "e").replace("e+", "e");
}

QString gateCount(double gates) {
  return (gates == 1 ? QObject::tr("%1 gate") : QObject::tr("%1 gates")).arg(shortNumber(gates));
}

QString sentence(const std::string& message) {
  QString text = QString::fromStdString(message).trimmed();
  if (text.isEmpty()) return text;
  if (!text.section(' ', 0, 0).contains('.')) text[0] = text[0].toUpper();  // A key or a file name keeps its spelling.
  return text.back().isLetterOrNumber() || text.back() == '"' || text.back() == ')' ? text + "." : text;
}

QString plainToolTip(const QString& text) {
  if (text.isEmpty()) return text;
  constexpr int longestUnwrapped = 100;
  return QString("<p style='white-space: %1'>%2</p>")
      .arg(text.size() > longestUnwrapped ? "pre-wrap" : "pre", text.toHtmlEscaped());
}

}  // namespace kiln::ui
