#pragma once

#include <QBoxLayout>
#include <QComboBox>
#include <QFrame>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>

#include <functional>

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
void paintCard(QPainter& painter, const QRectF& box, bool focused = false);

/// A modal question that never reads its text as markup. Returns the button that was pressed.
int ask(QWidget* parent, const QString& title, const QString& text, QMessageBox::StandardButtons buttons);

/// Makes what is being typed count, for a command that comes by its shortcut.
void commitTyping();

/// A card with a headline and a line or two below it.
class Tile final : public QFrame {
 public:
  explicit Tile(const char* id);
  void set(const QString& headline, const QString& detail, const char* role = "heading");
  [[nodiscard]] QString headline() const { return headline_->text(); }
  [[nodiscard]] QString detail() const { return detail_->text(); }

 private:
  QLabel* headline_;
  QLabel* detail_;
};

}  // namespace kiln::ui
