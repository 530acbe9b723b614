#pragma once

#include <QFrame>

class QLabel;

namespace kiln::ui {

/// Where errors appear: a strip across the window, rather than a dialog.
class Notice final : public QFrame {
  Q_OBJECT

 public:
  Notice();
  void post(const QString& message);
  /// Hides a message whose cause has gone, if it is still the one shown.
  void withdraw(const QString& message);
  /// Good news, which goes away by itself.
  void tell(const QString& message);

 private:
  void display(const QString& message);

  QLabel* text_;
};

}  // namespace kiln::ui
