#pragma once

#include <QWidget>

#include "ui/document/play_controller.h"

namespace kiln::ui {

/// A trained picture that grows, and heals where the pointer scratches it. Left alone, it loses a piece now and then.
class LivingPicture final : public QWidget {
  Q_OBJECT

 public:
  explicit LivingPicture(const Devices& devices);

  [[nodiscard]] const PlayController& play() const { return play_; }

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  [[nodiscard]] QRect place() const;
  void bite();

  PlayController play_;
  Background<PlayController::Probe> reader_;
  QTimer idle_;
  QString failure_;
};

}  // namespace kiln::ui
