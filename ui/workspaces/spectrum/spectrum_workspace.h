#pragma once

#include <deque>

#include "ui/document/play_controller.h"
#include "ui/workspaces/run_workspace.h"
#include "ui/workspaces/spectrum/spectrum_figures.h"

class QCheckBox;
class QComboBox;
class QLabel;

namespace kiln::ui {

class FigureView;

/// Spectra of the run's rollout or data, of the world in play, or of a sound or a table.
class SpectrumWorkspace final : public RunWorkspace {
  Q_OBJECT

 public:
  SpectrumWorkspace(RunController& run, PlayController& play);

  void openFile(const QString& file);

 protected:
  void hideEvent(QHideEvent* event) override;

 private:
  enum Source : uint8_t { Rollout, SoftRollout, Play, Data, File };
  using Job = std::function<SpectrumFigures(Device&)>;
  using RecordingPtr = std::shared_ptr<const Recording>;

  void refresh() override;
  void listSources();
  void listChannels();
  void recordPlay();
  void showError(const std::string& message);
  [[nodiscard]] Source source() const;
  /// Null unless the source is one.
  [[nodiscard]] RecordingPtr recording() const;
  /// Empty if the source has nothing to show.
  [[nodiscard]] Job job() const;

  PlayController& play_;
  QComboBox* source_;
  QComboBox* scale_;
  QComboBox* window_;
  QComboBox* channel_;
  QCheckBox* withoutMean_;
  QLabel* error_;
  QLabel* notes_;
  std::array<FigureView*, 3> views_;
  std::optional<Source> chosen_;
  QString fileName_;
  RecordingPtr file_;
  RecordingPtr data_;
  RecordingPtr listed_;
  std::shared_ptr<const data::Dataset> dataset_;
  std::deque<std::shared_ptr<const automata::World>> played_;
  bool waiting_ = false;
  Background<SpectrumFigures> figures_;
  Background<std::pair<RecordingPtr, QString>> fileReader_;
  Background<RecordingPtr> dataReader_;
};

}  // namespace kiln::ui
