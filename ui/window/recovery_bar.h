#pragma once

#include <QFrame>

#include "ui/document/recovery.h"
#include "ui/window/file_commands.h"

namespace kiln::ui {

/// Offers what a crash left behind: the interrupted run, and the unsaved experiment.
class RecoveryBar final : public QFrame {
  Q_OBJECT

 public:
  RecoveryBar(Recovery::Remains remains, FileCommands& files, RunController& run);

 private:
  Recovery::Remains remains_;
};

}  // namespace kiln::ui
