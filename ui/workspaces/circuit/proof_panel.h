#pragma once

#include <QFrame>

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
  void startOrCancel();
  void showProof(logic_ca::Proof proof);
  void openInPlay();
  void refresh();

  PlayController& play_;
  QLabel* headline_;
  QLabel* text_;
  QPushButton* prove_;
  QPushButton* open_;
  std::shared_ptr<const logic_ca::Rule> rule_;  // What the last proof was about.
  logic_ca::TaskSettings task_;
  std::optional<logic_ca::Proof> proof_;
  Background<logic_ca::Proof> prover_;
};

}  // namespace kiln::ui
