#pragma once

#include <QFrame>

#include "engine/gates/gate_automaton.h"
#include "engine/gates/proof.h"
#include "ui/document/play_controller.h"

class QLabel;
class QPushButton;

namespace kiln::ui {

/// Proves the rule in play right for every start, or hands Play one on which it fails.
class ProofPanel final : public QFrame {
  Q_OBJECT

 public:
  explicit ProofPanel(PlayController& play);

 Q_SIGNALS:
  void playAsked();

 private:
  [[nodiscard]] std::shared_ptr<const GateAutomaton> gatesInPlay() const;
  void startOrCancel();
  void showProof(Proof proof);
  void openInPlay();
  void refresh();

  PlayController& play_;
  QLabel* headline_;
  QLabel* text_;
  QPushButton* prove_;
  QPushButton* open_;
  std::shared_ptr<const GateAutomaton> rule_;  // What the last proof was about.
  std::shared_ptr<const automata::Goal> goal_;
  std::optional<Proof> proof_;
  Background<Proof> prover_;
};

}  // namespace kiln::ui
