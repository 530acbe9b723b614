#include "ui/workspaces/play/pad_panel.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QPushButton>

#include <numeric>

#include "engine/models/supervised/predict.h"
#include "ui/plots/chart.h"
#include "ui/plots/figure_view.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"
#include "ui/workspaces/play/drawing_pad.h"

namespace kiln::ui {
namespace {

/// The ten likeliest, in the order of the classes.
FigurePtr sharesFigure(const data::Schema& schema, const std::vector<double>& shares) {
  std::vector<size_t> shown(shares.size());
  std::iota(shown.begin(), shown.end(), 0);
  std::ranges::stable_sort(shown, std::greater(), [&](size_t index) { return shares[index]; });
  shown.resize(std::min<size_t>(shown.size(), 10));
  std::ranges::sort(shown);
  ChartData chart{.title = QObject::tr("Probability, %"),
                  .xLabel = {},
                  .series = {{QObject::tr("probability"), Hue::Blue}},
                  .bars = true};
  for (const size_t index : shown) {
    chart.categories << QString::fromStdString(schema.classes[index]);
    chart.series[0].y.push_back(100 * shares[index]);
  }
  return std::make_shared<Chart>(std::move(chart));
}

}  // namespace

/// Keeps a model loaded from stroke to stroke. One job at a time uses it.
class PadPanel::Judge {
 public:
  Judge(std::shared_ptr<const TensorFile> file, std::function<Device()> open)
      : file_(std::move(file)), open_(std::move(open)) {}

  Reading read(const std::vector<data::Stroke>& strokes, bool fits) {
    if (!device_) device_ = open_();
    if (!model_) model_ = supervised::Model::fromFile(*file_, *device_);
    const data::Schema& schema = model_->schema();
    const supervised::Predictions predictions =
        predictFrom(*model_, *device_, {"the drawing", drawnPicture(schema, strokes, fits)});
    const QString answer = QString::fromStdString(predictions.answer(0));
    if (schema.goal != data::Goal::Classify) return {answer};
    const std::vector<double> shares = predictions.probabilities(0);
    return {tr("%1, at %2%").arg(answer).arg(100 * std::ranges::max(shares), 0, 'f', 0), sharesFigure(schema, shares)};
  }

 private:
  std::shared_ptr<const TensorFile> file_;
  std::function<Device()> open_;
  std::optional<Device> device_;
  std::optional<supervised::Model> model_;
};

PadPanel::PadPanel(std::function<Device()> openCpu)
    : openCpu_(std::move(openCpu)),
      pad_(new DrawingPad),
      answer_(named(new LineLabel("heading"), "padAnswer")),
      fits_(named(new QCheckBox(tr("Centre and size")), "padFits")),
      shares_(new FigureView("padShares", tr("Probability"), tr("Draw on the pad."))),
      reader_([this](const Reading& reading) { take(reading); },
              [this](const std::string& failure) { take({sentence(failure)}); }) {
  fits_->setChecked(true);
  fits_->setToolTip(tr("Give the drawing the place and the size that things have in the training pictures."));
  QPushButton* clear = named(button(tr("Clear"), this, [this] { pad_->clear(); }), "padClear");
  setLayout(column({{card(column({answer_, {pad_, 1}, row({fits_, stretch, clear})}, 4)), 5}, {shares_, 3}}));
  connect(pad_, &DrawingPad::changed, this, &PadPanel::classify);
  connect(fits_, &QCheckBox::toggled, this, &PadPanel::classify);
  hide();
}

void PadPanel::setModel(const std::shared_ptr<const TensorFile>& model) {
  if (model == model_) return;
  model_ = model;
  const bool hasSchema = model && model->metadata.contains("schema");
  const data::Schema schema = hasSchema ? data::Schema::fromJson(model->text("schema"), model->source) : data::Schema();
  judge_ = schema.isOfPictures() ? std::make_shared<Judge>(model, openCpu_) : nullptr;
  setVisible(judge_ != nullptr);
  if (!judge_) return;
  fits_->setEnabled(schema.drawing.has_value());
  pad_->setSchema(schema);
  classify();
}

// A newer request would discard the one in progress, and a moving pen never stops making them.
void PadPanel::classify() {
  isStale_ = reader_.busy();
  if (isStale_ || !judge_) return;
  reader_.request([judge = judge_, strokes = pad_->strokes(), fits = fits_->isChecked()] {
    return strokes.empty() ? Reading() : judge->read(strokes, fits);
  });
}

void PadPanel::take(const Reading& reading) {
  answer_->setText(reading.answer.isEmpty() ? tr("Your own picture") : reading.answer);
  shares_->setFigure(reading.shares);
  if (isStale_) classify();
}

}  // namespace kiln::ui
