#include "ui/widgets/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QToolButton>

#include "ui/plots/colours.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

/// In a square of 64.
void drawSymbol(QPainter& painter, Symbol symbol, const QColor& colour) {
  const auto triangle = [&](int base, int tip) { painter.drawPolygon(QPolygon({{base, 10}, {tip, 32}, {base, 54}})); };
  const auto bar = [&](int left, int width) { painter.drawRoundedRect(left, 11, width, 42, 3, 3); };
  const auto stroke = [&](const QPolygon& points) {
    QPainterPath path;
    path.addPolygon(points);
    painter.strokePath(path, QPen(colour, 5.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  };
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  switch (symbol) {
    case Symbol::Play: triangle(14, 54); break;
    case Symbol::Pause:
      bar(14, 13);
      bar(37, 13);
      break;
    case Symbol::Step:
      triangle(10, 42);
      bar(44, 10);
      break;
    case Symbol::Back:
      triangle(54, 22);
      bar(10, 10);
      break;
    case Symbol::Stop: bar(11, 42); break;
    case Symbol::Reset:
      stroke({{8, 32}, {32, 10}, {56, 32}});
      stroke({{16, 28}, {16, 54}, {48, 54}, {48, 28}});
      break;
    case Symbol::Smooth: stroke({{6, 40}, {12, 26}, {20, 20}, {27, 24}, {37, 40}, {44, 44}, {52, 38}, {58, 24}}); break;
    case Symbol::Export:
      stroke({{32, 8}, {32, 40}});
      stroke({{19, 28}, {32, 41}, {45, 28}});
      stroke({{9, 44}, {9, 56}, {55, 56}, {55, 44}});
      break;
    case Symbol::Fill:
      stroke({{10, 54}, {54, 10}});
      stroke({{10, 34}, {10, 54}, {30, 54}});
      stroke({{34, 10}, {54, 10}, {54, 30}});
      break;
  }
}

class SymbolEngine final : public QIconEngine {
 public:
  SymbolEngine(Symbol symbol, bool onAccent) : symbol_(symbol), onAccent_(onAccent) {}

  [[nodiscard]] QIconEngine* clone() const override { return new SymbolEngine(symbol_, onAccent_); }

  void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State state) override {
    const Colours colours = Colours::current();
    const QColor usual = onAccent_ ? colours.panel : state == QIcon::On ? colours.accent : colours.muted;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(box.topLeft());
    painter->scale(box.width() / 64.0, box.height() / 64.0);
    drawSymbol(*painter, symbol_, mode == QIcon::Disabled ? colours.line : usual);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap drawn(size);
    drawn.fill(Qt::transparent);
    QPainter painter(&drawn);
    paint(&painter, drawn.rect(), mode, state);
    return drawn;
  }

 private:
  Symbol symbol_;
  bool onAccent_;
};

}  // namespace

QIcon iconOf(Symbol symbol, bool onAccent) { return QIcon(new SymbolEngine(symbol, onAccent)); }

QIcon applicationIcon() {
  QPixmap pixmap(80, 80);
  pixmap.fill(Colours::of(true).panel);
  QPainter painter(&pixmap);
  for (const int cell : {1, 5, 6, 7, 8})
    painter.fillRect(8 + cell % 3 * 22, 8 + cell / 3 * 22, 20, 20, colourOf(Hue::Orange, {}));  // A glider.
  return {pixmap};
}

QToolButton* iconButton(Symbol symbol, const QString& name, QObject* receiver, const std::function<void()>& action) {
  auto* made = new QToolButton;
  setRole(made, "icon");
  made->setIcon(iconOf(symbol));
  made->setIconSize({14, 14});
  made->setAccessibleName(name);
  made->setToolTip(name);
  QObject::connect(made, &QToolButton::clicked, receiver, action);
  return made;
}

}  // namespace kiln::ui
