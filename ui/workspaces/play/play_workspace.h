#pragma once

#include <QWidget>

#include "ui/document/play_controller.h"

class QCheckBox;
class QComboBox;
class QPushButton;
class QSpinBox;

namespace kiln::ui {

class WorldView;

class PlayWorkspace final : public QWidget {
  Q_OBJECT

 public:
  explicit PlayWorkspace(PlayController& play);

 private:
  QLayout* makeTransport();
  QLayout* makeSettings();
  QLayout* makeFileButtons();
  void applySpeed();
  void showSetup();

  PlayController& play_;
  WorldView* view_;
  QPushButton* running_;
  QComboBox* speed_;
  QSpinBox* width_;
  QSpinBox* height_;
  QSpinBox* fireRate_;
  QSpinBox* turn_;
  QComboBox* boundary_;
  QComboBox* channel_;
  QCheckBox* follow_;
  QCheckBox* soft_;
  QCheckBox* truth_;
  std::pair<int, int> listedChannels_;  // All, and shown.
};

}  // namespace kiln::ui
