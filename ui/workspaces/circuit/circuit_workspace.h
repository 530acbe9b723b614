#pragma once

#include <QFrame>

#include "ui/document/play_controller.h"
#include "ui/figures/schematic_layout.h"

class QCheckBox;
class QLabel;

namespace kiln::ui {

class ProofPanel;
class SchematicView;
class Tile;
class WorldView;

/// The circuit of the rule in play, or of the best model of a logic network's run.
class CircuitWorkspace final : public QWidget {
  Q_OBJECT

 public:
  CircuitWorkspace(const RunController& run, PlayController& play);
  [[nodiscard]] bool neededOnly() const;

 Q_SIGNALS:
  void playAsked();
  void exportAsked();

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  struct Drawn {
    std::shared_ptr<const SchematicLayout> layout;
    QString refusal;
  };

  void refresh();
  void take(const Drawn& drawn);
  void showValues();

  const RunController& run_;
  PlayController& play_;
  SchematicView* schematic_;
  Tile* counts_;
  QFrame* inputs_;
  std::array<QLabel*, neighbourhood> reads_{};
  WorldView* world_;
  ProofPanel* proof_;
  QCheckBox* needed_;
  std::shared_ptr<const SchematicLayout> layout_;
  std::tuple<std::shared_ptr<const logic_ca::Rule>, Path, std::filesystem::file_time_type, bool>
      asked_;  // The rule, or the run and its model's age.
  Background<Drawn> drawer_;
};

}  // namespace kiln::ui
