#include "ui/forms/settings_form.h"

#include <QLineEdit>
#include <QScrollArea>
#include <QToolButton>

#include "engine/experiment/picture_recipes.h"
#include "ui/forms/setting_row.h"
#include "ui/plots/text.h"
#include "ui/widgets/segments.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

constexpr const char* familyKey = "model.kind";
constexpr const char* pictureKey = "task.target";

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
  std::erase_if(all, [](const Field& field) { return field.kind == Field::Kind::Pixels; });  // Those are painted.
  return all;
}

QString tableOf(const std::string& key) { return QString::fromStdString(key).section('.', 0, -2); }

/// What is learned, then by what, and then the rest.
int rankOf(const Field& field) {
  if (field.kind == Field::Kind::File || field.kind == Field::Kind::Text) return 0;
  return field.about.key == familyKey ? 1 : field.kind == Field::Kind::Choice ? 2 : 3;
}

}  // namespace

SettingsForm::SettingsForm(Document& document, const RunController& run)
    : document_(document),
      run_(run),
      search_(named(new QLineEdit, "searchSettings")),
      more_(named(new QToolButton, "moreSettings")),
      nothing_(styledLabel("muted", tr("No setting of this experiment matches."))) {
  setObjectName("settings");
  setAccessibleName(tr("Settings"));
  setFixedWidth(272);
  search_->setPlaceholderText(tr("Search the settings"));
  search_->setAccessibleName(search_->placeholderText());
  search_->setClearButtonEnabled(true);
  setRole(more_, "section");
  more_->setCheckable(true);
  more_->setAccessibleName(tr("More settings"));

  std::vector<Experiment> kinds = everyKindOfExperiment();
  const Fields fields = everyKeyOf(kinds);
  Fields essential = fields;
  std::erase_if(essential, [](const Field& field) { return !field.isEssential; });
  std::ranges::stable_sort(essential, {}, rankOf);
  QBoxLayout* rows = column({nothing_}, 6);
  for (const Field& field : essential) {
    if (field.about.key == familyKey) rows->addWidget(makeRecipes());
    addRow(rows, field);
  }
  rows->addWidget(more_);
  for (const auto& [table, title] : {std::pair{"", tr("Experiment")},
                                     {"task", tr("Task")},
                                     {"data", tr("Data")},
                                     {"model", tr("Model")},
                                     {"train", tr("Training")}}) {
    headings_[table] = styledLabel("heading", title);
    headings_[table]->setContentsMargins(0, 6, 0, 0);
    rows->addWidget(headings_[table]);
    for (const Field& field : fields) {
      if (!field.isEssential && tableOf(field.about.key) == table) addRow(rows, field);
    }
  }
  rows->addStretch();
  rows->setContentsMargins(12, 10, 8, 4);
  area_ = scrolled(widgetOf(rows));
  QBoxLayout* foot =
      column({search_, styledLabel("small", tr("↻ can change in mid-run\n• differs from the preset"))}, 4);
  foot->setContentsMargins(12, 0, 8, 8);
  setLayout(column({{area_, 1}, foot}, 6));

  connect(search_, &QLineEdit::textChanged, this, &SettingsForm::showRows);
  connect(more_, &QToolButton::toggled, this, &SettingsForm::showRows);
  connect(&document, &Document::changed, this, &SettingsForm::showValues);
  connect(&document, &Document::reviewed, this, &SettingsForm::showNotes);
  connect(&run, &RunController::stateChanged, this, &SettingsForm::showNotes);
  showValues();
}

void SettingsForm::addRow(QBoxLayout* layout, const Field& field) {
  rows_.push_back(new SettingRow(field, [this, key = field.about.key](const QString& text) { commit(key, text); }));
  layout->addWidget(rows_.back());
}

QWidget* SettingsForm::makeRecipes() {
  QStringList labels;
  for (const ModelFamily* family : pictureFamilies())
    labels << QString::fromStdString(family->about().pictureOffer.value_or(ModelFamily::PictureOffer()).label);
  recipe_ = new Segments("recipe", tr("Cells"), labels);
  connect(recipe_, &Segments::chosen, this, [this](int index) {
    document_.replace(tr("Change the model"), [family = pictureFamilies().at(index)](const Experiment& before) {
      return withRecipe(before, *family);
    });
  });
  QLabel* label = styledLabel("plain", recipe_->accessibleName());
  label->setFixedWidth(SettingRow::labelWidth);
  return widgetOf(row({label, {recipe_, 1}}, 4));
}

void SettingsForm::reveal(const std::string& key) {
  const auto found = std::ranges::find(rows_, key, &SettingRow::key);
  if (found == rows_.end()) return;
  search_->clear();
  area_->widget()->layout()->activate();
  area_->ensureWidgetVisible(*found, 0, 90);
  (*found)->setFocus();
}

void SettingsForm::search() {
  search_->setFocus();
  search_->selectAll();
}

void SettingsForm::commit(const std::string& key, const QString& text) {
  if (key == pictureKey && !text.isEmpty() && document_.experiment().family->about().pictureOffer) {
    document_.usePicture(text);
    return;
  }
  const std::optional<std::string> refusal = document_.setText(key, text.toStdString());
  showValues();
  refusal_ = {key, refusal.value_or("")};
  showNotes();
}

void SettingsForm::showValues() {
  Experiment experiment = document_.experiment();
  Experiment origin = document_.origin();
  const Fields fields = describe(experiment);
  const Fields usuals = describe(origin);
  applying_.clear();
  for (SettingRow* row : rows_) {
    const Field* field = findField(fields, row->key());
    if (!field || !field->applies) continue;
    const Field* usual = findField(usuals, row->key());
    const bool isAutomatic = experiment.automatic.contains(row->key());
    const bool differs = usual && usual->get() != field->get() && !isAutomatic;
    row->showValue(*field, differs ? std::optional(toString(usual->get())) : std::nullopt, isAutomatic);
    applying_.insert(row->key());
  }
  const std::vector<const ModelFamily*> families = pictureFamilies();
  recipe_->setCurrent(static_cast<int>(std::ranges::find(families, experiment.family) - families.begin()));
  refusal_ = {};
  showNotes();
}

void SettingsForm::showNotes() {
  const Review& review = document_.review();
  const std::vector<std::string> pending = run_.pendingKeys();
  for (SettingRow* row : rows_) {
    const auto messagesIn = [&](const Problems& problems) {
      QStringList messages;
      for (const Problem& problem : problems) {
        if (problem.key == row->key() || (problem.key == "task.pixels" && row->key() == pictureKey))
          messages << sentence(problem.message);
      }
      return messages;
    };
    const bool isRefused = refusal_.first == row->key() && !refusal_.second.empty();
    const QStringList faults = isRefused ? QStringList{sentence(refusal_.second)} : messagesIn(review.problems);
    QStringList notes = faults + messagesIn(review.assessment.advice);
    if (notes.isEmpty() && std::ranges::count(pending, row->key()) > 0) notes << tr("Takes effect in the next run.");
    row->showNote(notes.join('\n'), !faults.isEmpty());
  }
  showRows();
}

void SettingsForm::showRows() {
  const QString words = search_->text().trimmed();
  const bool isPicture = learnsPicture(document_.experiment());
  const bool hasRecipe = isPicture && document_.experiment().family->about().pictureOffer;
  std::set<QString> tables;
  bool any = false;
  for (SettingRow* row : rows_) {
    const bool isEssential = row->isEssential() && !(hasRecipe && row->key() == familyKey);
    const bool isWanted =
        words.isEmpty() ? isEssential || more_->isChecked() || row->hasNote() || row->hasFocus() : row->matches(words);
    const bool isShown = isWanted && applying_.contains(row->key());
    row->setVisible(isShown);
    any = any || isShown;
    if (isShown && !row->isEssential()) tables.insert(tableOf(row->key()));
  }
  for (const auto& [table, heading] : headings_) heading->setVisible(tables.contains(table));
  recipe_->parentWidget()->setVisible(isPicture && words.isEmpty());
  more_->setVisible(words.isEmpty());
  more_->setText((more_->isChecked() ? "▾ " : "▸ ") + more_->accessibleName());
  nothing_->setVisible(!any);
}

}  // namespace kiln::ui
