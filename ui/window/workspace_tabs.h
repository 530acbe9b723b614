#pragma once

#include <QTabBar>

#include "ui/document/run_controller.h"

namespace kiln::ui {

enum Tab : uint8_t { StartTab, DesignTab, TrainTab, InspectTab, PlayTab, SpectrumTab, CircuitTab, CompareTab };

/// The workspaces' tabs keep their places. One that does not apply is dimmed, and its tooltip says why.
class WorkspaceTabs final : public QTabBar {
  Q_OBJECT

 public:
  WorkspaceTabs(const Document& document, const RunController& run);

  /// It shows the tab, and is enabled when that is.
  [[nodiscard]] QAction* actionOf(Tab tab) const { return actions().at(tab); }

 private:
  /// Empty if the tab applies.
  [[nodiscard]] QString reasonAgainst(Tab tab) const;
  void refresh();

  const Document& document_;
  const RunController& run_;
};

}  // namespace kiln::ui
