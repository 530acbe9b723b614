#include "ui/workspaces/spectrum/spectrum_workspace.h"

#include <QComboBox>
#include <QFileDialog>

#include "engine/automata/goals/picture.h"
#include "engine/automata/preview.h"
#include "engine/tensor/ops.h"
#include "ui/document/file_kinds.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {
namespace {

using namespace automata;

/// Larger worlds are judged by their middle.
constexpr int widestPlayed = 256;

Array channelZero(Device& device, const Array& cells, int axis) {
  return device.eval(select(constant(cells), axis, 0));
}

GridFilm playedFilm(const std::deque<std::shared_ptr<const World>>& worlds, const Goal* goal) {
  std::vector<float> values;
  Shape shape;
  for (const auto& world : worlds) {
    const Array cells = world->shown(widestPlayed);
    shape = {std::ssize(worlds), cells.shape()[1], cells.shape()[2]};
    values.insert(values.end(), cells.floats().begin(), cells.floats().begin() + shape[1] * shape[2]);
  }
  GridFilm film{Array(shape, std::move(values)), Array(),
                QObject::tr("latest frames, steps %1 to %2").arg(worlds.front()->step).arg(worlds.back()->step)};
  const auto pattern = goal ? goal->patternOn(static_cast<int>(shape[1]), static_cast<int>(shape[2])) : std::nullopt;
  if (pattern) {
    const Array shown = goal->palette().decoded(*pattern);
    const auto firstChannel = shown.floats().first(shape[1] * shape[2]);
    film.target = Array({1, shape[1], shape[2]}, {firstChannel.begin(), firstChannel.end()});
  }
  return film;
}

}  // namespace

SpectrumWorkspace::SpectrumWorkspace(RunController& run, const PlayController& play)
    : RunWorkspace(run, {RolloutProbe::name, GateProbe::name}),
      play_(play),
      source_(choiceBox("spectrumSource", tr("Source"),
                        {tr("Training, soft"), tr("Training, hard"), tr("Play"), tr("File")})),
      scale_(choiceBox("spectrumScale", tr("Scale"), {tr("Linear"), tr("Decibels")})),
      window_(choiceBox("spectrumWindow", tr("Window"),
                        {tr("No window"), tr("Hann window"), tr("Hamming window"), tr("Blackman window")})),
      channel_(choiceBox("spectrumChannel", tr("Channel or column"), {})),
      fileName_(styledLabel("muted")),
      views_{new FigureView("spectrum", tr("Spectrum"),
                            tr("Train an experiment, play a rule, or drop a WAV or CSV file on the window.")),
             new FigureView("profile", tr("Profile or waveform"),
                            tr("A grid's radial profile beside its target's, or a file's waveform.")),
             new FigureView("overTime", tr("Spectrum over time"), tr("How the spectrum changes from step to step."))},
      figures_([this](const std::pair<SpectrumFigures, QString>& made) {
        for (size_t i = 0; i < views_.size(); ++i) views_[i]->setFigure(made.first[i]);
        if (!made.second.isEmpty()) Q_EMIT failed(made.second);
        if (std::exchange(waiting_, false)) QTimer::singleShot(100, this, &SpectrumWorkspace::refresh);
      }),
      reader_([this](const std::pair<std::shared_ptr<const Recording>, QString>& read) {
        if (!read.first) {
          Q_EMIT failed(read.second);
          return;
        }
        recording_ = read.first;
        fileName_->setText(read.second);
        channel_->clear();
        for (const Recording::Channel& channel : recording_->channels)
          channel_->addItem(QString::fromStdString(channel.name));
        channel_->setCurrentIndex(static_cast<int>(recording_->usual));
        source_->setCurrentIndex(File);
        refresh();
      }) {
  channel_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  QPushButton* open = button(tr("Open sound or table…"), this, [this] {
    const QString file =
        QFileDialog::getOpenFileName(this, tr("Open a sound or a table"), {},
                                     fileFilter(tr("Sounds and tables"), {FileKind::Sound, FileKind::Table}));
    if (!file.isEmpty()) openFile(file);
  });
  fillPage(this, column({row({source_, scale_, window_, channel_, {fileName_, 1}, stretch, open}),
                         {row({{views_[0], 1}, {column({{views_[1], 1}, {views_[2], 1}}), 1}}), 1}}));
  for (QComboBox* box : {source_, scale_, window_, channel_})
    connect(box, &QComboBox::activated, this, &SpectrumWorkspace::refresh);
  connect(&play, &PlayController::changed, this, &SpectrumWorkspace::recordPlay);
}

void SpectrumWorkspace::openFile(const QString& file) {
  reader_.request([file]() -> std::pair<std::shared_ptr<const Recording>, QString> {
    try {
      return {std::make_shared<Recording>(readRecording(file.toStdString())), QFileInfo(file).fileName()};
    } catch (const std::exception& error) {
      return {nullptr, sentence(error.what())};
    }
  });
}

void SpectrumWorkspace::recordPlay() {
  const std::shared_ptr<const World>& world = play_.world();
  if (!played_.empty() && played_.back()->setup.grid != world->setup.grid) played_.clear();
  while (!played_.empty() && played_.back()->step >= world->step) played_.pop_back();
  played_.push_back(world);
  constexpr int64_t budget = 32 << 20;
  const int64_t bytes = world->state.bytes() + world->state.cells() / 4 + (world->soft ? world->soft->bytes() : 0);
  while (std::ssize(played_) > std::clamp<int64_t>(budget / bytes, 2, 64)) played_.pop_front();
  if (isVisible() && source_->currentIndex() == Play) refresh();
}

SpectrumWorkspace::Job SpectrumWorkspace::job() const {
  const bool decibels = scale_->currentIndex() == 1;
  const int source = source_->currentIndex();
  if (source == File && recording_) {
    return [recording = recording_, channel = channel_->currentIndex(),
            window = static_cast<Window>(window_->currentIndex()),
            decibels](Device& device) { return recordingFigures(device, *recording, channel, window, decibels); };
  }
  if (source == Play && !played_.empty()) {
    return [worlds = played_, goal = play_.goal(), decibels](Device& device) {
      return gridFigures(device, playedFilm(worlds, goal.get()), decibels);
    };
  }
  const auto probe = run().snapshot().find<RolloutProbe>();
  if (source > HardRollout || !probe) return {};
  return [probe, source, decibels](Device& device) {
    Array target = device.eval(slice(constant(probe->target), 0, 0, 1));
    if (std::ranges::any_of(target.floats(), [](float value) { return std::isnan(value); })) target = Array();
    const Array& states = source == SoftRollout && probe->soft ? *probe->soft : probe->hard;
    return gridFigures(device, {channelZero(device, states, 1), target, tr("rollout step")}, decibels);
  };
}

void SpectrumWorkspace::refresh() {
  for (QWidget* control : std::initializer_list<QWidget*>{window_, channel_, fileName_})
    control->setVisible(source_->currentIndex() == File && recording_);
  // A newer request would discard the one in progress, and a live source never stops making them.
  waiting_ = figures_.busy();
  if (waiting_) return;
  figures_.request([work = job(), open = play_.openCpu()]() -> std::pair<SpectrumFigures, QString> {
    try {
      Device device = open();
      return {work ? work(device) : SpectrumFigures{}, {}};
    } catch (const std::exception& error) {
      return {{}, sentence(error.what())};
    }
  });
}

}  // namespace kiln::ui
