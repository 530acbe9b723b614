#pragma once

#include <QFrame>

#include "ui/document/run_controller.h"
#include "ui/workspaces/links.h"

class QPushButton;

namespace kiln::ui {

class Tile;

/// The state of the run, with a button for what it advises and for what can be done with its result.
class VerdictPanel final : public QFrame {
  Q_OBJECT

 public:
  VerdictPanel(const char* id, const RunController& run, const Links& links);

  void refresh();

 private:
  [[nodiscard]] Verdict verdict() const;

  const RunController& run_;
  Tile* tile_;
  std::vector<Verdict::Remedy> remedies_;
  std::array<QPushButton*, 2> remedyButtons_{};
  QPushButton* play_;
  QPushButton* circuit_;
  QPushButton* export_;
};

}  // namespace kiln::ui
