#pragma once

#include <QWidget>

class QButtonGroup;

namespace kiln::ui {

/// A few choices side by side, one click each. Its buttons are named ID.0, ID.1 and so on.
class Segments final : public QWidget {
  Q_OBJECT

 public:
  Segments(const QString& id, const QString& name, const QStringList& choices);

  [[nodiscard]] int count() const;
  /// -1 for none.
  [[nodiscard]] int current() const;
  void setCurrent(int index);
  void setTips(const QStringList& tips);

 Q_SIGNALS:
  /// By the user.
  void chosen(int index);

 private:
  QButtonGroup* buttons_;
};

}  // namespace kiln::ui
