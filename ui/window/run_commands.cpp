#include "ui/window/run_commands.h"

#include <QDesktopServices>
#include <QUrl>

#include "engine/experiment/picture_recipes.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

using State = RunController::State;

RunCommands::RunCommands(Document& document, RunController& run, QWidget* window)
    : document_(document),
      run_(run),
      window_(window),
      train_(add("train", {}, Qt::Key_F5, [this] { train(); })),
      pause_(add("pause", {}, Qt::Key_F6, [this] { run_.canResume() ? run_.resume() : run_.pause(); })),
      step_(add("stepOnce", tr("Take one iteration"), Qt::Key_F7,
                [this] { run_.isLive() || run_.canStep() ? run_.step() : train(true); })),
      stop_(add("stop", tr("Stop"), Qt::SHIFT | Qt::Key_F5, [this] { run_.stop(); })),
      fork_(add("fork", tr("Fork with these settings"), Qt::CTRL | Qt::Key_F5,
                [this] {
                  run_.fork();
                  Q_EMIT launched();
                })),
      folder_(add("runFolder", tr("Show the run's folder"), {},
                  [this] { QDesktopServices::openUrl(QUrl::fromLocalFile(QString::fromStdString(run_.folder()))); })) {
  connect(&run, &RunController::stateChanged, this, &RunCommands::refresh);
  refresh();
}

QAction* RunCommands::add(const char* id, const QString& text, const QKeySequence& keys,
                          const std::function<void()>& action) {
  auto* added = named(new QAction(text, window_), id);
  added->setShortcut(keys);
  connect(added, &QAction::triggered, this, [action] {
    commitTyping();
    action();
  });
  return added;
}

QAction* RunCommands::next() const { return run_.isLive() || run_.canStep() ? pause_ : train_; }

void RunCommands::refresh() {
  const State state = run_.state();
  train_->setText(next() == train_ ? tr("Train") : tr("Start over…"));
  train_->setEnabled(state != State::Starting);
  pause_->setText(run_.canResume() ? tr("Resume") : tr("Pause"));
  pause_->setEnabled(state == State::Training || run_.canResume());
  step_->setEnabled(state != State::Starting && state != State::Following);
  stop_->setEnabled(state == State::Training || state == State::Paused);
  fork_->setEnabled(state == State::Ended || state == State::Paused);
  folder_->setEnabled(state != State::None && state != State::ModelFile);
  Q_EMIT changed();
}

bool RunCommands::mayReplaceRun() {
  if (run_.summary().iterations == 0) return true;
  const QString question =
      tr("Start a new run, in place of the one that is shown? That one is kept in %1, and listed on the Start page.");
  return ask(window_, tr("Start a new run"), question.arg(QString::fromStdString(run_.folder())),
             QMessageBox::Yes | QMessageBox::Cancel) == QMessageBox::Yes;
}

void RunCommands::train(bool paused) {
  if (std::exchange(waiting_, true)) return;
  document_.whenReviewed(this, [this, paused] {
    waiting_ = false;
    if (const Problems& problems = document_.review().problems; !problems.empty()) {
      Q_EMIT refused(problems.front());
    } else if (mayReplaceRun()) {
      run_.train(paused);
      Q_EMIT launched();
    }
  });
}

void RunCommands::apply(const Verdict::Remedy& remedy) {
  document_.history().beginMacro(QString::fromStdString(remedy.label));
  for (const std::string& setting : remedy.overrides) {
    const size_t equals = setting.find('=');
    document_.setText(setting.substr(0, equals), setting.substr(equals + 1));
  }
  document_.history().endMacro();
  if (run_.canStep())
    run_.resume();
  else if (!run_.isLive() || !run_.pendingKeys().empty())
    train();
}

void RunCommands::trainToStay() {
  document_.replace(tr("Train it to stay"), [](const Experiment& before) {
    const bool needsRecipe = learnsPicture(before) && !before.family->about().pictureOffer;
    const Experiment base = needsRecipe ? withRecipe(before, *pictureFamilies().front()) : before;
    Experiment after = base;
    after.automaton.task.behaviour = automata::Behaviour::Stay;
    trackAutomaticKeys(base, after);
    return after;
  });
  train();
}

}  // namespace kiln::ui
