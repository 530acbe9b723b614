#include "ui/widgets/widgets.h"

#include <QAction>
#include <QApplication>
#include <QHelpEvent>
#include <QPainter>
#include <QStyle>
#include <QToolTip>

#include "ui/plots/text.h"

namespace kiln::ui {
namespace {

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<Item> items, int spacing) {
  auto* layout = new QBoxLayout(direction);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  for (const Item& item : items) {
    if (item.widget)
      layout->addWidget(item.widget, item.weight);
    else if (item.layout)
      layout->addLayout(item.layout, item.weight);
    else
      layout->addStretch(item.weight);
  }
  return layout;
}

}  // namespace

void setRole(QWidget* widget, const char* role) {
  if (widget->property("role").toString() == role) return;
  widget->setProperty("role", role);
  if (widget->testAttribute(Qt::WA_WState_Polished)) widget->style()->polish(widget);
}

QLabel* styledLabel(const char* role, const QString& text) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  setRole(label, role);
  return label;
}

QPushButton* button(const QString& text, QObject* receiver, const std::function<void()>& action) {
  auto* made = new QPushButton(text);
  made->setAutoDefault(false);
  QObject::connect(made, &QPushButton::clicked, receiver, action);
  return made;
}

QPushButton* button(const QString& text, QAction* action) {
  QPushButton* made = button(text, action, [action] { action->trigger(); });
  made->setEnabled(action->isEnabled());
  QObject::connect(action, &QAction::enabledChanged, made, &QWidget::setEnabled);
  return made;
}

QPushButton* primary(QPushButton* button) {
  setRole(button, "primary");
  return button;
}

void setChoices(QComboBox* box, const QStringList& choices, int otherwise) {
  QStringList present;
  for (int index = 0; index < box->count(); ++index) present << box->itemText(index);
  if (present == choices) return;
  box->clear();
  box->addItems(choices);
  box->setCurrentIndex(otherwise);
}

QSpinBox* numberBox(const char* id, const QString& name, int least, int most) {
  auto* box = named(new QSpinBox, id);
  box->setAccessibleName(name);
  box->setRange(least, most);
  box->setValue(std::min(most, 100));
  box->setKeyboardTracking(false);
  return box;
}

QComboBox* choiceBox(const char* id, const QString& name, const QStringList& choices) {
  auto* made = named(new QComboBox, id);
  made->setAccessibleName(name);
  made->addItems(choices);
  return made;
}

QBoxLayout* row(std::initializer_list<Item> items, int spacing) { return box(QBoxLayout::LeftToRight, items, spacing); }
QBoxLayout* column(std::initializer_list<Item> items, int spacing) {
  return box(QBoxLayout::TopToBottom, items, spacing);
}

void fillPage(QWidget* page, QLayout* content) {
  content->setContentsMargins(8, 8, 8, 4);
  page->setLayout(content);
}

QFrame* card(QLayout* content) {
  auto* frame = new QFrame;
  setRole(frame, "card");
  content->setContentsMargins(12, 9, 12, 9);
  frame->setLayout(content);
  return frame;
}

QScrollArea* scrolled(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  area->setFocusPolicy(Qt::NoFocus);
  area->setWidget(content);
  area->viewport()->setAutoFillBackground(false);
  content->setAutoFillBackground(false);
  return area;
}

QWidget* widgetOf(QLayout* content) {
  auto* widget = new QWidget;
  widget->setLayout(content);
  return widget;
}

QWidget* labelled(QWidget* control) {
  QLabel* label = styledLabel("muted", control->accessibleName());
  label->setWordWrap(false);
  label->setBuddy(control);
  return widgetOf(row({label, control}, 5));
}

LineLabel::LineLabel(const char* role) {
  setTextFormat(Qt::PlainText);
  setRole(this, role);
}

bool LineLabel::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip || sizeHint().width() <= width()) return QLabel::event(event);
  QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
  return true;
}

void LineLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setPen(palette().color(foregroundRole()));
  painter.drawText(rect(), static_cast<int>(alignment()),
                   fontMetrics().elidedText(text(), Qt::ElideRight, width() + 1));
}

void paintCard(QPainter& painter, const QRectF& box, const Colours& colours, bool focused) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(focused ? colours.accent : colours.line);
  painter.setBrush(focused ? QBrush() : colours.panel);
  painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
  painter.restore();
}

Tile::Tile(const char* id) : headline_(styledLabel("heading")), detail_(styledLabel("muted")) {
  setObjectName(id);
  setRole(this, "card");
  setLayout(column({headline_, detail_, stretch}, 2));
  layout()->setContentsMargins(12, 7, 12, 5);
}

void Tile::makePlain() {
  setRole(this, "");
  layout()->setContentsMargins(0, 0, 4, 0);
}

void Tile::set(const QString& headline, const QString& detail, const char* role) {
  headline_->setText(headline);
  detail_->setText(detail);
  setRole(headline_, role);
  setAccessibleName(headline);
  setAccessibleDescription(detail);
}

int ask(QWidget* parent, const QString& title, const QString& text, QMessageBox::StandardButtons buttons) {
  QMessageBox question(QMessageBox::Question, title, text, buttons, parent);
  question.setTextFormat(Qt::PlainText);
  return question.exec();
}

void commitTyping() {
  QWidget* editing = QApplication::focusWidget();
  if (!editing) return;
  editing->clearFocus();
  editing->setFocus();
}

}  // namespace kiln::ui
