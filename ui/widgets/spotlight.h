#pragma once

#include <QPointer>
#include <QWidget>

namespace kiln::ui {

/// Lets one panel fill the window, over the ancestor that has the property "stage". An empty widget keeps its place.
/// It goes back on Escape, and when that place is hidden.
class Spotlight final : public QWidget {
  Q_OBJECT

 public:
  static void toggle(QWidget* panel);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  Spotlight(QWidget* panel, QWidget* stage);
  void giveBack();

  QWidget* panel_;
  QPointer<QWidget> place_;
};

}  // namespace kiln::ui
