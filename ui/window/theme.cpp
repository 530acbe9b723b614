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
QFrame[role=drop] { background: @panel; border: 2px dashed @edge; border-radius: 8px; }
QFrame#runBar { background: @panel; }
QFrame#strip { background: @panel; border-top: 1px solid @line; border-bottom: 1px solid @line; }
QFrame#settings { border: 0; border-right: 1px solid @line; }
QLabel[role=title] { font-size: 17px; font-weight: bold; }
QLabel[role=small] { color: @muted; font-size: 11px; }
QLabel[role=changed] { color: @accent; }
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
QToolButton[role=icon], QToolButton[role=swatch] { padding: 1px; }
QToolButton[role=icon] { color: @muted; font-size: 10px; }
QToolButton[role=icon]:checked { background: @line; color: @accent; }
QToolButton[role=segment] { background: @panel; border: 1px solid @edge; border-left-width: 0; border-radius: 0; padding: 3px 3px; }
QToolButton[role=segment][end=first] { border-left-width: 1px; border-top-left-radius: 4px; border-bottom-left-radius: 4px; }
QToolButton[role=segment][end=last] { border-top-right-radius: 4px; border-bottom-right-radius: 4px; }
QToolButton[role=segment]:hover { background: @line; }
QToolButton[role=segment]:checked { background: @accent; border-color: @accent; color: @panel; }
QToolButton[role=segment]:focus { text-decoration: underline; }
QToolButton[role=segment]:disabled { background: @ground; border-color: @line; color: @edge; }
QLineEdit, QPlainTextEdit, QAbstractSpinBox[role=plain] { background: @panel; border: 1px solid @edge; border-radius: 3px; padding: 2px; }
QLineEdit:focus, QPlainTextEdit:focus, QAbstractSpinBox[role=plain]:focus { border-color: @accent; }
QScrollBar { border: 0; background: transparent; }
QScrollBar:vertical { width: 9px; margin: 2px 1px; }
QScrollBar:horizontal { height: 9px; margin: 1px 2px; }
QScrollBar::handle { background: @edge; border-radius: 3px; min-height: 24px; min-width: 24px; }
QScrollBar::handle:vertical { min-width: 0; }
QScrollBar::handle:horizontal { min-height: 0; }
QScrollBar::add-line, QScrollBar::sub-line { border: 0; background: none; width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QFileDialog QToolButton { padding: 1px; }
QToolButton[role=section], QToolButton[role=section]:checked { background: none; color: @text; font-weight: bold; padding: 3px 0; }
QMenuBar { background: @panel; border: 0; }
QMenuBar::item:selected { background: @line; }
QTabBar::tab:focus { background: @ground; }
QTabBar::tab { padding: 6px 10px; color: @muted; border-bottom: 2px solid transparent; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTabBar::tab:hover { color: @text; }
QTabBar::tab:disabled { color: @edge; }
QTabBar#workspaces::tab { padding: 9px 10px; }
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

}  // namespace

void applyTheme(bool dark) {
  const Colours colours = Colours::of(dark);
  QPalette palette(colours.panel, colours.ground);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, mixed(colours.line, colours.muted, 0.7));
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
                                     {"@edge", mixed(colours.line, colours.muted, 0.35)},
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

}  // namespace kiln::ui
