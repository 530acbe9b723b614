#pragma once

#include <QAbstractButton>

namespace kiln::ui {

/// A button with a thumbnail, a name and a line about it. The text lies below a tall one's picture, and beside any
/// other's.
class CardButton final : public QAbstractButton {
  Q_OBJECT

 public:
  struct Face {
    QString file;
    QString name;
    QString detail;
    QString tip;
    QImage thumbnail;
  };

  CardButton(const QString& id, bool isTall);

  void setFace(Face face);
  [[nodiscard]] const Face& face() const { return face_; }

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Face face_;
  bool isTall_;
};

}  // namespace kiln::ui
