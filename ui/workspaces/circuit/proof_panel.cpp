#include "ui/workspaces/circuit/proof_panel.h"

#include <QLabel>
#include <QPushButton>

#include "engine/automata/trials.h"
#include "engine/circuit/shrink.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

using namespace automata;

ProofPanel::ProofPanel(PlayController& play)
    : play_(play),
      headline_(named(styledLabel("heading"), "proof")),
      text_(named(styledLabel("muted"), "proofText")),
      prove_(named(button({}, this, [this] { startOrCancel(); }), "prove")),
      open_(named(button(tr("Open in Play"), this, [this] { openInPlay(); }), "openFailure")),
      prover_([this](Proof proof) { showProof(std::move(proof)); },
              [this](const std::string& failure) { showProof({Proof::Outcome::Undecided, failure}); }) {
  setRole(this, "card");
  setLayout(column({headline_, text_, row({prove_, open_, stretch})}, 4));
  layout()->setContentsMargins(12, 8, 12, 8);
  connect(&play, &PlayController::changed, this, &ProofPanel::refresh);
  refresh();
}

std::shared_ptr<const GateAutomaton> ProofPanel::gatesInPlay() const {
  return play_.world() ? std::dynamic_pointer_cast<const GateAutomaton>(play_.world()->rule) : nullptr;
}

void ProofPanel::startOrCancel() {
  if (prover_.busy()) {
    prover_.cancel();
    return;
  }
  rule_ = gatesInPlay();
  goal_ = play_.goal();
  prover_.requestStoppable([rule = rule_, goal = goal_](const std::stop_token& stop) {
    if (canProveStaying(*goal)) return proveStaying(*rule, *goal);
    constexpr double patience = 300;
    const int scored = goal->channels();
    return prove(shrink(rule->wiredNetlist(scored), scored, {.stop = stop}).netlist, *goal, patience, stop);
  });
  refresh();
}

void ProofPanel::showProof(Proof proof) {
  proof_ = std::move(proof);
  refresh();
}

void ProofPanel::openInPlay() {
  if (!proof_) return;
  play_.setRunning(false);
  PlaySetup setup = playSetupOf(*goal_);
  setup.grid = goal_->trainingGrid();
  setup.goal = goal_;
  const Array cells({proof_->start.planes(), setup.grid.height, setup.grid.width},
                    proof_->start.toFloats(proof_->start.planes()));
  play_.send([rule = rule_, setup, cells](Playground& playground) {
    playground.restart(rule, setup);
    playground.stamp(cells);
  });
  Q_EMIT playAsked();
}

void ProofPanel::refresh() {
  const bool busy = prover_.busy();
  const std::shared_ptr<const GateAutomaton> rule = gatesInPlay();
  const bool ofStaying = play_.goal() && canProveStaying(*play_.goal());
  const bool possible = rule && play_.goal() && (ofStaying || canProve(*play_.goal()));
  if (!rule || !rule_ || rule_->operations != rule->operations) proof_.reset();
  prove_->setText(busy ? tr("Cancel") : tr("Prove"));
  prove_->setEnabled(busy || possible);
  open_->setVisible(!busy && proof_ && proof_->outcome == Proof::Outcome::Refuted);
  if (busy || !proof_) {
    setRole(headline_, "heading");
    headline_->setText(busy ? tr("Proving…") : ofStaying ? tr("For ever") : tr("Every start"));
    text_->setText(ofStaying ? tr("If the whole state repeats while the pattern is right, the pattern stays for ever.")
                   : busy || possible
                       ? tr("A SAT solver shows that the rule works from every start, or finds one on which it fails.")
                       : tr("A proof needs the run of a synchronous task, with a pattern or a known rule."));
    return;
  }
  const auto outcome = static_cast<size_t>(proof_->outcome);
  setRole(headline_, std::array{"good", "bad", "warn"}.at(outcome));
  headline_->setText(std::array{tr("Proved"), tr("It can fail"), tr("Undecided")}.at(outcome));
  text_->setText(QString::fromStdString(proof_->text));
}

}  // namespace kiln::ui
