#include "ui/forms/settings_form.h"

#include <QGridLayout>
#include <QToolButton>

#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

/// Each key once. One that only some experiments have stays behind the key that comes before it in those.
Fields everyKeyOf(std::vector<Experiment>& experiments) {
  Fields all;
  for (Experiment& experiment : experiments) {
    auto place = all.begin();
    for (const Field& field : describe(experiment)) {
      const auto known =
          std::ranges::find_if(all, [&](const Field& other) { return other.about.key == field.about.key; });
      place = std::next(known == all.end() ? all.insert(place, field) : known);
    }
  }
  return all;
}

QString tipOf(const Field& field) {
  return QString("<p>%1%2</p><p><code>%3</code>: %4</p>")
      .arg(QString::fromStdString(field.about.help), field.isLive ? SettingsForm::tr(" It can change in mid-run.") : "",
           QString::fromStdString(field.about.key), QString::fromStdString(field.expectation()));
}

QString tableOf(const std::string& key) { return QString::fromStdString(key).section('.', 0, -2); }

}  // namespace

SettingsForm::SettingsForm(Document& document, const RunController& run) : document_(document), run_(run) {
  setObjectName("settings");
  setAccessibleName(tr("Settings"));
  setWidgetResizable(true);
  setFrameShape(NoFrame);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setMinimumWidth(250);
  std::vector<Experiment> kinds = everyKindOfExperiment();
  const Fields fields = everyKeyOf(kinds);
  auto* content = new QWidget;
  content->setLayout(column({addSection("", tr("Experiment"), fields), addSection("task", tr("Task"), fields),
                             addSection("data", tr("Data"), fields), addSection("model", tr("Model"), fields),
                             addSection("train", tr("Training"), fields), stretch},
                            4));
  content->layout()->setContentsMargins(8, 6, 8, 8);
  setWidget(content);
  connect(&document, &Document::changed, this, &SettingsForm::showValues);
  connect(&document, &Document::reviewed, this, &SettingsForm::showNotes);
  connect(&run, &RunController::stateChanged, this, &SettingsForm::showNotes);
  showValues();
}

QWidget* SettingsForm::addSection(const QString& table, const QString& title, const Fields& fields) {
  auto* body = new QWidget;
  auto* grid = new QGridLayout(body);
  grid->setContentsMargins(6, 0, 0, 4);
  grid->setVerticalSpacing(3);
  grid->setColumnMinimumWidth(0, 124);
  grid->setColumnStretch(1, 1);
  for (const Field& field : fields) {
    // Pixels are painted.
    if (tableOf(field.about.key) != table || field.kind == Field::Kind::Pixels) continue;
    const FieldEditor editor(field, [this, index = rows_.size()](const QString& text) { commit(index, text); });
    const Row& added = rows_.emplace_back(Row{field.about.key,
                                              new QLabel(QString::fromStdString(field.about.label)),
                                              editor,
                                              named(styledLabel("problem"), editor.widget->objectName() + ".note"),
                                              {}});
    added.label->setBuddy(editor.widget);

    const int line = grid->rowCount();
    grid->addWidget(added.label, line, 0);
    grid->addWidget(editor.widget, line, 1);
    grid->addWidget(added.note, line + 1, 0, 1, 2);
  }
  auto* header = new QToolButton;
  setRole(header, "section");
  header->setCheckable(true);
  header->setChecked(true);
  header->setAccessibleName(title);
  connect(header, &QToolButton::toggled, this, [this, body](bool open) {
    body->setVisible(open);
    showNotes();
  });
  auto* section = new QWidget;
  sections_[table] = {header, title, section};
  section->setLayout(column({header, body}, 2));
  return section;
}

void SettingsForm::openSections(const QStringList& tables) {
  for (const auto& [table, section] : sections_) section.header->setChecked(tables.contains(table));
}

void SettingsForm::reveal(const std::string& key) {
  sections_.at(tableOf(key)).header->setChecked(true);
  const auto found = std::ranges::find(rows_, key, &Row::key);
  if (found == rows_.end()) return;
  widget()->layout()->activate();
  ensureWidgetVisible(found->editor.widget, 0, 90);
  found->editor.widget->setFocus();
}

void SettingsForm::commit(size_t index, const QString& text) {
  const std::optional<std::string> refusal = document_.setText(rows_[index].key, text.toStdString());
  showValues();
  rows_[index].refusal = refusal.value_or("");
  showNotes();
}

void SettingsForm::showValues() {
  Experiment experiment = document_.experiment();
  const Fields fields = describe(experiment);
  for (Row& row : rows_) {
    const Field* field = findField(fields, row.key);
    const bool applies = field != nullptr && field->applies;
    if (field) {
      row.editor.show(QString::fromStdString(toString(field->get())));
      row.label->setText(QString::fromStdString(field->about.label));
      row.label->setToolTip(tipOf(*field));
      row.editor.widget->setToolTip(tipOf(*field));
    }
    row.editor.widget->setVisible(applies);
    row.label->setVisible(applies);
    row.refusal.clear();
  }
  sections_.at("task").whole->setVisible(!experiment.learnsFromData());
  sections_.at("data").whole->setVisible(experiment.learnsFromData());
  showNotes();
}

void SettingsForm::showNotes() {
  const Review& review = document_.review();
  const std::vector<std::string> pending = run_.pendingKeys();
  std::map<QString, int> problemsIn;
  for (const Row& row : rows_) {
    const auto messagesIn = [&](const Problems& problems) {
      QStringList messages;
      for (const Problem& problem : problems) {
        if (problem.key == row.key || (problem.key == "task.pixels" && row.key == "task.target"))
          messages << sentence(problem.message);
      }
      return messages;
    };
    const QStringList faults = row.refusal.empty() ? messagesIn(review.problems) : QStringList{sentence(row.refusal)};
    QStringList notes = faults + messagesIn(review.assessment.advice);
    if (notes.isEmpty() && std::ranges::count(pending, row.key) > 0) notes << tr("Takes effect in the next run.");
    setRole(row.note, faults.isEmpty() ? "advice" : "problem");
    row.note->setText(notes.join('\n'));
    row.note->setVisible(!notes.isEmpty());
    problemsIn[tableOf(row.key)] += static_cast<int>(faults.size());
  }
  for (const auto& [table, section] : sections_) {
    const bool open = section.header->isChecked();
    section.header->setText((open ? "▾ " : "▸ ") + section.title +
                            (!open && problemsIn[table] > 0 ? tr("  (to fix: %1)").arg(problemsIn[table]) : ""));
  }
}

}  // namespace kiln::ui
