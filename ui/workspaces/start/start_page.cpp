#include "ui/workspaces/start/start_page.h"

#include <QToolButton>

#include "engine/experiment/presets.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/start/card_faces.h"
#include "ui/workspaces/start/living_picture.h"

namespace kiln::ui {
namespace {

using Group = ModelFamily::Preset::Group;

/// The quickest of each group comes first. The published recipes, and those that wait for pictures, are in the File
/// menu.
std::vector<ModelFamily::Preset> listedPresets() {
  std::vector<ModelFamily::Preset> listed = presets();
  std::erase_if(listed, [](const auto& preset) {
    return preset.group == Group::Published || preset.group == Group::Classifiers;
  });
  std::ranges::stable_sort(listed, {}, [](const auto& preset) { return std::pair(preset.group, preset.usualSeconds); });
  return listed;
}

QLayout* titled(const QString& title, const QString& line) {
  QLabel* heading = styledLabel("heading", title);
  heading->setWordWrap(false);
  return row({heading, {styledLabel("muted", line), 1}});
}

}  // namespace

StartPage::StartPage(const Recent& recent, const Devices& devices)
    : picture_(new LivingPicture(devices)),
      noRuns_(styledLabel("muted", tr("Every run that you train is kept, and listed here."))),
      shippedReader_([this](Faces faces) {
        for (size_t i = 0; i < faces.size(); ++i) shipped_.at(i)->setFace(std::move(faces[i]));
      }),
      runReader_([this](const Faces& faces) { showRuns(faces); }) {
  QLabel* caption =
      styledLabel("muted", tr("Each cell runs one small learned rule. Scratch the picture, and it heals."));
  side_ = widgetOf(column({picture_, caption, styledLabel("heading", tr("Recent runs")), {makeRecentRuns(), 1}}, 6));
  QLayout* gallery = makeGallery();
  QLayout* presetCards = makePresets();
  QBoxLayout* main =
      column({{makeDropZone(), 1},
              column({titled(tr("Gallery"), tr("Trained models, to play with at once.")), gallery}, 6),
              column({titled(tr("Presets"), tr("With their usual time on two CPU cores.")), presetCards}, 6)},
             14);
  main->setContentsMargins(0, 0, 8, 0);
  fillPage(this, row({side_, {scrolled(widgetOf(main)), 1}}, 16));
  layout()->setContentsMargins(16, 14, 8, 10);
  connect(&recent, &Recent::changed, this, &StartPage::readRuns);
}

CardButton* StartPage::makeCard(const QString& id, bool isTall) {
  auto* made = new CardButton(id, isTall);
  connect(made, &CardButton::clicked, this, [this, made] { Q_EMIT openAsked(made->face().file); });
  return made;
}

QWidget* StartPage::makeDropZone() {
  QLabel* line = styledLabel(
      "muted",
      tr("A picture learns to grow, stay and heal. A table, a log or a folder of sounds or pictures becomes a model."));
  QFrame* zone =
      card(row({{column({stretch, styledLabel("title", tr("Drop a picture or a data file")), line, stretch}, 3), 1},
                named(button(tr("Paint one"), this, [this] { Q_EMIT newAsked(); }), "newExperiment"),
                named(primary(button(tr("Choose a file…"), this, [this] { Q_EMIT browseAsked(); })), "chooseFile")}));
  setRole(zone, "drop");
  zone->layout()->setContentsMargins(18, 10, 18, 10);
  return zone;
}

QLayout* StartPage::makeGallery() {
  QBoxLayout* cards = row({}, 6);
  std::vector<Path> models;
  try {
    models = galleryModels();
  } catch (const InputError& error) {
    cards->addWidget(styledLabel("problem", error.what()));
  }
  for (const Path& model : models) {
    shipped_.push_back(makeCard("gallery." + QString::fromStdString(model.stem()), true));
    shipped_.back()->setFace(
        {.file = QString::fromStdString(model), .name = {}, .detail = {}, .tip = {}, .thumbnail = {}});
    cards->addWidget(shipped_.back(), 1);
  }
  shippedReader_.request([models] {
    Faces faces;
    std::ranges::transform(models, std::back_inserter(faces), galleryFace);
    std::ranges::transform(listedPresets(), std::back_inserter(faces), presetFace);
    return faces;
  });
  return cards;
}

QLayout* StartPage::makePresets() {
  auto* grid = new QGridLayout;
  grid->setSpacing(6);
  std::array<int, 3> filled{};
  for (int group = 0; const QString& title : {tr("Pictures"), tr("Patterns and rules"), tr("Series and tables")}) {
    grid->addWidget(styledLabel("small", title), 0, group);
    grid->setColumnStretch(group++, 1);
  }
  for (const ModelFamily::Preset& preset : listedPresets()) {
    const QString name = QString::fromStdString(preset.name);
    const QString file = QString::fromStdString(presetFile(preset.name));
    CardButton* made = shipped_.emplace_back(makeCard("edit." + name, false));
    made->setFace({.file = file, .name = {}, .detail = {}, .tip = {}, .thumbnail = {}});
    made->setLayout(row(
        {stretch, named(iconButton(Symbol::Play, tr("Train it now"), this, [this, file] { Q_EMIT trainAsked(file); }),
                        "train." + name)},
        0));
    made->layout()->setContentsMargins(0, 0, 6, 0);
    const auto group = static_cast<int>(preset.group);
    grid->addWidget(made, ++filled.at(group), group);
  }
  return grid;
}

QWidget* StartPage::makeRecentRuns() {
  QBoxLayout* cards = column({noRuns_}, 6);
  for (int index = 0; index < Recent::kept; ++index) {
    runs_.push_back(makeCard(QString("recentRun%1").arg(index), false));
    runs_.back()->hide();
    cards->addWidget(runs_.back());
  }
  cards->addStretch();
  return scrolled(widgetOf(cards));
}

void StartPage::showEvent(QShowEvent* /*event*/) { readRuns(); }

void StartPage::resizeEvent(QResizeEvent* /*event*/) {
  const int side = std::min(width() / 4, height() / 2);
  side_->setFixedWidth(side);
  picture_->setFixedHeight(side);
}

void StartPage::readRuns() {
  if (!isVisible()) return;
  runReader_.request([folders = Recent::list(Recent::Kind::Run)] {
    Faces faces;
    for (const QString& folder : folders) {
      for (const auto& run : kiln::readRuns({folder.toStdString()})) faces.push_back(runFace(*run));
    }
    return faces;
  });
}

void StartPage::showRuns(const Faces& faces) {
  noRuns_->setVisible(faces.empty());
  for (size_t i = 0; i < runs_.size(); ++i) {
    if (i < faces.size()) runs_[i]->setFace(faces[i]);
    runs_[i]->setVisible(i < faces.size());
  }
}

}  // namespace kiln::ui
