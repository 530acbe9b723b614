#include "ui/window/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

#include "ui/plots/colours.h"
#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

constexpr const char* styleSheet = R"(
QFrame[role=card] { background: @panel; border: 1px solid @line; border-radius: 6px; }
QLabel[role=title] { font-size: 24px; font-weight: bold; }
QLabel[role=heading], QLabel[role=good], QLabel[role=warn], QLabel[role=bad] { font-weight: bold; }
QLabel[role=good] { color: @good; }
QLabel[role=warn], QLabel[role=advice] { color: @warning; }
QLabel[role=bad], QLabel[role=problem] { color: @danger; }
QLabel[role=muted] { color: @muted; }
QLabel[role=advice], QLabel[role=problem] { font-size: 11px; }
QFrame#notice { background: @panel; border: 0; border-left: 4px solid @danger; border-bottom: 1px solid @line; }
QFrame#notice[role=news] { border-left-color: @good; }
QFrame#recovery { background: @panel; border: 0; border-left: 4px solid @warning; border-bottom: 1px solid @line; }
QLabel[role=cell] { background: @ground; font-size: 11px; }
QLabel#preview { background: @line; }
QPushButton { background: @panel; border: 1px solid @line; border-radius: 4px; padding: 4px 12px; }
QPushButton:hover, QPushButton:focus { border-color: @accent; }
QPushButton:pressed { background: @line; }
QPushButton[role=primary] { background: @accent; border-color: @accent; color: @panel; font-weight: bold; }
QPushButton[role=primary]:hover, QPushButton[role=primary]:focus { border-color: @text; }
QPushButton:disabled, QPushButton[role=primary]:disabled { background: @ground; border-color: @line; color: @muted; }
QToolButton { border: 1px solid transparent; border-radius: 4px; padding: 3px 6px; }
QToolButton:hover, QToolButton:focus { border-color: @accent; }
QToolButton:checked { background: @accent; color: @panel; }
QFileDialog QToolButton { padding: 1px; }
QToolButton[role=section], QToolButton[role=section]:checked { background: none; color: @text; font-weight: bold; padding: 3px 0; }
QMenuBar, QToolBar { background: @panel; border: 0; }
QMenuBar::item:selected { background: @line; }
QToolBar { border-bottom: 1px solid @line; padding: 0 6px; spacing: 4px; }
QTabBar::tab:focus { background: @ground; }
QTabBar::tab { padding: 6px 10px; color: @muted; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTabBar::tab:hover { color: @text; }
QSplitter::handle { background: @line; }
QHeaderView::section { background: @panel; color: @muted; border: 0; border-bottom: 1px solid @line; padding: 4px 14px 4px 3px; }
QTableWidget::item { padding-right: 16px; }
QListWidget::item { padding: 3px 0; }
QProgressBar { background: @line; border: 0; border-radius: 3px; }
QProgressBar::chunk { background: @accent; border-radius: 3px; }
QSlider { min-height: 16px; }
QSlider::groove:horizontal { height: 4px; background: @line; border-radius: 2px; }
QSlider::handle:horizontal { width: 14px; margin: -5px 0; border-radius: 7px; background: @accent; }
QSlider::handle:horizontal:focus { background: @text; }
QSlider::handle:horizontal:disabled { background: @line; }
QStatusBar::item { border: 0; }
)";

/// Fusion derives outlines from the window's colour, which leaves a dark theme's check boxes invisible.
class Style final : public QProxyStyle {
 public:
  Style() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    if (element != PE_IndicatorCheckBox || option->state.testFlag(State_HasFocus)) return;
    painter->save();
    painter->setPen(Colours::current().muted);
    painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    painter->restore();
  }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override {
    if (hint == SH_ItemView_ActivateItemOnSingleClick) return 1;
    return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
  }
};

QPixmap drawSymbol(Symbol symbol, const QColor& colour) {
  QPixmap pixmap(64, 64);
  pixmap.fill(Qt::transparent);
  QPainter painter(&pixmap);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  const auto triangle = [&](int left, int right) {
    painter.drawPolygon(QPolygon({{left, 10}, {right, 32}, {left, 54}}));
  };
  const auto bar = [&](int left, int width) { painter.drawRoundedRect(left, 11, width, 42, 3, 3); };
  switch (symbol) {
    case Symbol::Play: triangle(14, 54); break;
    case Symbol::Pause: bar(14, 13), bar(37, 13); break;
    case Symbol::Step: triangle(10, 42), bar(44, 10); break;
    case Symbol::Stop: bar(11, 42); break;
    case Symbol::Resume: bar(10, 10), triangle(26, 58); break;
  }
  return pixmap;
}

}  // namespace

void applyTheme(bool dark) {
  const Colours colours = Colours::of(dark);
  QPalette palette(colours.panel, colours.ground);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, colours.muted);
  }
  for (const auto role : {QPalette::Base, QPalette::ToolTipBase, QPalette::HighlightedText})
    palette.setColor(role, colours.panel);
  for (const auto role : {QPalette::Highlight, QPalette::Link}) palette.setColor(role, colours.accent);
  palette.setColor(QPalette::PlaceholderText, colours.muted);

  QString sheet = styleSheet;
  for (const auto& [name, colour] : {std::pair{"@ground", colours.ground},
                                     {"@panel", colours.panel},
                                     {"@text", colours.text},
                                     {"@muted", colours.muted},
                                     {"@line", colours.line},
                                     {"@accent", colours.accent},
                                     {"@good", colours.good},
                                     {"@warning", colours.warning},
                                     {"@danger", colours.danger}}) {
    sheet.replace(name, colour.name());
  }
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle(new Style);
    QApplication::setFont(figureFont(12));
  }
  QApplication::setPalette(palette);
  qApp->setStyleSheet(sheet);
}

QIcon iconOf(Symbol symbol) {
  const Colours colours = Colours::current();
  QIcon icon(drawSymbol(symbol, symbol == Symbol::Play ? colours.accent : colours.text));
  icon.addPixmap(drawSymbol(symbol, colours.line), QIcon::Disabled);
  return icon;
}

QIcon applicationIcon() {
  QPixmap pixmap(80, 80);
  pixmap.fill(Colours::of(true).panel);
  QPainter painter(&pixmap);
  for (const int cell : {1, 5, 6, 7, 8})
    painter.fillRect(8 + cell % 3 * 22, 8 + cell / 3 * 22, 20, 20, colourOf(Hue::Orange, {}));  // A glider.
  return {pixmap};
}

}  // namespace kiln::ui
