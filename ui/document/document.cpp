#include "ui/document/document.h"

#include <QFileInfo>

#include "engine/experiment/picture_recipes.h"
#include "ui/plots/text.h"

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
    : reviewer_([this](Review review) { take(std::move(review)); }),
      maker_(
          [this](const std::pair<QString, Experiment>& made) {
            if (made.second != experiment_) history_.push(new Edit(*this, made.first, made.second, 0));
            if (reviewIsCurrent()) Q_EMIT reviewed();
          },
          [this](const std::string& failure) {
            Q_EMIT failed(sentence(failure));
            if (reviewIsCurrent()) Q_EMIT reviewed();
          }) {
  reset(usualExperiment(*pictureFamilies().front()));
}

void Document::assign(const Experiment& experiment) {
  // Without any change, as when a file is opened again, the data is read afresh.
  const bool known = reviewIsCurrent() && experiment != experiment_ && readsAlike(experiment_, experiment);
  experiment_ = experiment;
  if (origin_.family != experiment.family)
    origin_ = opened_.family == experiment.family ? opened_ : usualExperiment(*experiment.family);
  reviewer_.request(
      [experiment, data = known ? review_.material.data : nullptr] { return reviewExperiment(experiment, data); });
  Q_EMIT changed();
}

void Document::take(Review review) {
  review_ = std::move(review);
  if (reviewIsCurrent() && review_.followed != experiment_) {
    experiment_ = review_.followed;
    Q_EMIT changed();
  }
  Q_EMIT reviewed();
}

void Document::reset(const Experiment& experiment, const QString& file) {
  file_ = file;
  origin_ = experiment;
  opened_ = experiment;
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
  trackAutomaticKeys(experiment_, after);
  if (after.family == experiment_.family) after.family->keepConsistent(experiment_, after);
  if (after != experiment_) history_.push(new Edit(*this, name, std::move(after), gesture));
}

std::optional<std::string> Document::setText(const std::string& key, const std::string& text) {
  Experiment after = experiment_;
  const Fields fields = describe(after);
  if (!findField(fields, key)) return "this needs " + kindNeededFor(key);
  const Field& field = *findField(fields, key);
  const bool isFile = field.kind == Field::Kind::File && !text.empty();
  if (auto fault = field.assignText(isFile ? std::filesystem::absolute(text).string() : text)) return fault;
  edit(tr("Change %1").arg(QString::fromStdString(field.about.label).toLower()),
       [&](Experiment& experiment) { experiment = after; });
  return std::nullopt;
}

std::optional<FieldValue> Document::valueOf(const std::string& key) const {
  Experiment experiment = experiment_;
  const Fields fields = describe(experiment);
  const Field* field = findField(fields, key);
  return field ? std::optional(field->get()) : std::nullopt;
}

void Document::setTask(const QString& name, const std::vector<std::pair<std::string, FieldValue>>& values,
                       int gesture) {
  const auto change = [&](Experiment& experiment) {
    experiment.automaton.task.setKind(*automata::goalKindWith(values.front().first));
    const Fields fields = describe(experiment);
    for (const auto& [key, value] : values) findField(fields, key)->put(value);
  };
  edit(name, change, gesture);
}

void Document::replace(const QString& name, const std::function<Experiment(const Experiment&)>& make) {
  maker_.request([name, make, before = experiment_] { return std::pair(name, make(before)); });
}

void Document::usePicture(const QString& file) {
  replace(tr("Choose picture"), [file](const Experiment& before) { return withPicture(before, file.toStdString()); });
}

void Document::whenReviewed(QObject* receiver, const std::function<void()>& action) {
  if (reviewIsCurrent())
    action();
  else
    connect(
        this, &Document::reviewed, receiver, [=, this] { whenReviewed(receiver, action); }, Qt::SingleShotConnection);
}

void Document::useExamples(const ExampleFiles& files) {
  setTask(tr("Choose examples"), {{"task.starts", files.starts.toStdString()},
                                  {"task.targets", files.targets.toStdString()},
                                  {"name", files.name.toStdString()},
                                  {"description", std::string()}});
}

}  // namespace kiln::ui
