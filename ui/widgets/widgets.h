#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

#include <functional>

#include "ui/plots/colours.h"

/// Small pieces that the window is assembled from. The theme styles them by their "role" property.
namespace kiln::ui {

template <class Object>
Object* named(Object* object, const QString& name) {
  object->setObjectName(name);
  return object;
}

/// Also restyles a widget that is already shown.
void setRole(QWidget* widget, const char* role);

/// A wrapping label that never reads its text as markup.
QLabel* styledLabel(const char* role, const QString& text = {});
QPushButton* button(const QString& text, QObject* receiver, const std::function<void()>& action);
/// It is enabled when the action is.
QPushButton* button(const QString& text, QAction* action);
QPushButton* primary(QPushButton* button);

QComboBox* choiceBox(const char* id, const QString& name, const QStringList& choices);
/// Keeps the current choice unless the choices change.
void setChoices(QComboBox* box, const QStringList& choices, int otherwise);
QSpinBox* numberBox(const char* id, const QString& name, int least, int most);

/// A widget, a layout or empty space, with its share of any spare room.
struct Item {
  Item(QWidget* item, int share = 0) : widget(item), weight(share) {}
  Item(QLayout* item, int share = 0) : layout(item), weight(share) {}
  constexpr Item() = default;

  QWidget* widget = nullptr;
  QLayout* layout = nullptr;
  int weight = 1;
};

inline constexpr Item stretch;

QBoxLayout* row(std::initializer_list<Item> items, int spacing = 8);
QBoxLayout* column(std::initializer_list<Item> items, int spacing = 8);
/// Makes a layout that of a whole workspace.
void fillPage(QWidget* page, QLayout* content);

QFrame* card(QLayout* content);
/// For widgets that paint their own card. With `focused`, only its outline.
void paintCard(QPainter& painter, const QRectF& box, const Colours& colours, bool focused = false);
/// Scrolls up and down where the room is too low for it.
QScrollArea* scrolled(QWidget* content);
QWidget* widgetOf(QLayout* content);
/// A control with its accessible name before it.
QWidget* labelled(QWidget* control);

/// One line that ends in an ellipsis where it lacks room, and then has all its text as a tooltip.
class LineLabel final : public QLabel {
 public:
  explicit LineLabel(const char* role);

  [[nodiscard]] QSize minimumSizeHint() const override { return {20, QLabel::minimumSizeHint().height()}; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
};

/// A modal question that never reads its text as markup. Returns the button that was pressed.
int ask(QWidget* parent, const QString& title, const QString& text, QMessageBox::StandardButtons buttons);

/// Makes what is being typed count, for a command that comes by its shortcut.
void commitTyping();

/// A card with a headline and a few lines below it.
class Tile final : public QFrame {
  Q_OBJECT

 public:
  explicit Tile(const char* id);
  void set(const QString& headline, const QString& detail, const char* role = "heading");
  /// Without its card, for a place on another.
  void makePlain();
  [[nodiscard]] QString headline() const { return headline_->text(); }
  [[nodiscard]] QString detail() const { return detail_->text(); }

 private:
  QLabel* headline_;
  QLabel* detail_;
};

}  // namespace kiln::ui
