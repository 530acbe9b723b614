#pragma once

#include <QFrame>

#include <atomic>

#include "ui/document/play_controller.h"
#include "ui/document/run_controller.h"
#include "ui/figures/schematic_layout.h"
#include "ui/workspaces/circuit/cone_list.h"

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace kiln::ui {

class ProofPanel;
class SchematicView;
class Tile;
class WorldView;

/// The circuit of the model that the window shows.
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
    std::shared_ptr<const Circuit> circuit{};
    std::vector<ConeList::Cone> cones{};
    QString refusal{};
  };

  void refresh();
  void take(const Drawn& drawn);
  void showCounts(const Drawn& drawn);
  void layOut();
  void showValues();

  const RunController& run_;
  PlayController& play_;
  SchematicView* schematic_;
  Tile* counts_;
  QProgressBar* progress_;
  QFrame* shrinking_ = nullptr;
  QTimer progressTimer_;
  std::shared_ptr<std::atomic<double>> timeUsed_ = std::make_shared<std::atomic<double>>();
  QFrame* inputs_;
  std::array<QLabel*, neighbourhood> reads_{};
  WorldView* world_;
  ProofPanel* proof_;
  QCheckBox* needed_;
  ConeList* cones_;
  QPushButton* export_;
  std::shared_ptr<const Circuit> circuit_;
  std::shared_ptr<const SchematicLayout> layout_;
  std::pair<std::shared_ptr<const TensorFile>, bool> asked_;  // The model, and whether only what it needs.
  Background<Drawn> drawer_;
  Background<std::shared_ptr<const SchematicLayout>> arranger_;
};

}  // namespace kiln::ui
