#pragma once

#include <QWidget>

#include "ui/document/play_controller.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QPushButton;
class QSpinBox;

namespace kiln::ui {

class WorldView;

/// The grid in play, what it starts from, and how it is shown. Only what applies to the rule is offered.
class WorldSettings final : public QWidget {
  Q_OBJECT

 public:
  WorldSettings(PlayController& play, WorldView& view);

 private:
  void makeForm();
  QLayout* makeStarts();
  void listChannels();
  void refresh();

  PlayController& play_;
  WorldView& view_;
  QFormLayout* form_;
  QSpinBox* width_;
  QSpinBox* height_;
  QSpinBox* fireRate_;
  QSpinBox* turn_;
  QComboBox* boundary_;
  QComboBox* channel_;
  QCheckBox* loop_;
  QCheckBox* soft_;
  QCheckBox* truth_;
  QPushButton* release_;
};

}  // namespace kiln::ui
