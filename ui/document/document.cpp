#include "ui/document/document.h"

#include <QFileInfo>

namespace kiln::ui {

class Document::Edit final : public QUndoCommand {
 public:
  Edit(Document& document, const QString& name, Experiment after, int gesture)
      : QUndoCommand(name),
        document_(document),
        before_(document.experiment_),
        after_(std::move(after)),
        gesture_(gesture) {}

  void undo() override { document_.assign(before_); }
  void redo() override { document_.assign(after_); }
  [[nodiscard]] int id() const override { return gesture_ == 0 ? -1 : gesture_; }

  bool mergeWith(const QUndoCommand* later) override {
    after_ = static_cast<const Edit*>(later)->after_;
    setObsolete(after_ == before_);
    return true;
  }

 private:
  Document& document_;
  Experiment before_;
  Experiment after_;
  int gesture_;
};

Document::Document()
    : reviewer_([this](Review review) {
        review_ = std::move(review);
        Q_EMIT reviewed();
      }) {
  experiment_.name = "Checkerboard";
  experiment_.automaton.scoredSteps = 4;
  assign(experiment_);
}

void Document::assign(const Experiment& experiment) {
  // Without any change, as when a file is opened again, the data is read afresh.
  const bool known = reviewIsCurrent() && experiment != experiment_ && readsAlike(experiment_, experiment);
  experiment_ = experiment;
  reviewer_.request([experiment, data = known ? review_.data : nullptr] { return reviewExperiment(experiment, data); });
  Q_EMIT changed();
}

void Document::reset(const Experiment& experiment, const QString& file) {
  file_ = file;
  history_.clear();
  Q_EMIT replaced();
  assign(experiment);
}

void Document::saveAs(const QString& file) {
  saveExperiment(experiment_, file.toStdString());
  file_ = file;
  history_.setClean();
  Q_EMIT changed();
}

void Document::edit(const QString& name, const std::function<void(Experiment&)>& change, int gesture) {
  Experiment after = experiment_;
  change(after);
  // The last layer is the next state, so it follows the channels.
  logic_ca::ModelSettings& model = after.automaton.model;
  if (model.channels != experiment_.automaton.model.channels) model.update.back() = model.channels;
  // Each kind of model trains in its own way, unless the change says how.
  if (after.kind != experiment_.kind && after.train == experiment_.train)
    after.train = defaultExperiment(after.kind).train;
  if (after != experiment_) history_.push(new Edit(*this, name, std::move(after), gesture));
}

std::optional<std::string> Document::setText(const std::string& key, const std::string& text) {
  Experiment after = experiment_;
  const Fields fields = describe(after);
  const Field& field = *findField(fields, key);
  const bool isFile = field.kind == Field::Kind::File && !text.empty();
  if (auto fault = field.assignText(isFile ? std::filesystem::absolute(text).string() : text)) return fault;
  edit(tr("Change %1").arg(QString::fromStdString(field.about.label).toLower()),
       [&](Experiment& experiment) { experiment = after; });
  return std::nullopt;
}

void Document::usePicture(const QString& file) {
  edit(tr("Choose picture"), [&](Experiment& experiment) {
    experiment.automaton.task.goal = logic_ca::Goal::Picture;
    experiment.automaton.task.target = QFileInfo(file).absoluteFilePath().toStdString();
    experiment.automaton.task.pixels.clear();
    if (experiment.name == Experiment().name) experiment.name = QFileInfo(file).completeBaseName().toStdString();
  });
}

}  // namespace kiln::ui
