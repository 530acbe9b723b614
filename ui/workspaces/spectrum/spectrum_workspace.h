#pragma once

#include <deque>

#include "ui/document/play_controller.h"
#include "ui/workspaces/run_workspace.h"
#include "ui/workspaces/spectrum/spectrum_figures.h"

class QComboBox;
class QLabel;

namespace kiln::ui {

class FigureView;

/// Spectra of the rollout in training, of the world in play, or of a sound or a table.
class SpectrumWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  SpectrumWorkspace(RunController& run, const PlayController& play);
  void openFile(const QString& file);

 Q_SIGNALS:
  void failed(const QString& message);

 private:
  enum Source : uint8_t { SoftRollout, HardRollout, Play, File };
  using Job = std::function<SpectrumFigures(Device&)>;

  void refresh() override;
  void recordPlay();
  /// Empty if the source has nothing to show.
  [[nodiscard]] Job job() const;

  const PlayController& play_;
  QComboBox* source_;
  QComboBox* scale_;
  QComboBox* window_;
  QComboBox* channel_;
  QLabel* fileName_;
  std::array<FigureView*, 3> views_;
  std::shared_ptr<const Recording> recording_;
  std::deque<std::shared_ptr<const automata::World>> played_;
  bool waiting_ = false;
  Background<std::pair<SpectrumFigures, QString>> figures_;
  Background<std::pair<std::shared_ptr<const Recording>, QString>> reader_;
};

}  // namespace kiln::ui
